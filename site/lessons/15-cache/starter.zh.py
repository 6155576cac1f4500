def cached_tokens(previous, current, minimum, step):
    same = 0
    # 数一数第一处不同之前有多少个 token。

    return same
