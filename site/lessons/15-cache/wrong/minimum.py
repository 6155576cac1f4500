def cached_tokens(previous, current, minimum, step):
    same = 0
    while same < min(len(previous), len(current)) and previous[same] == current[same]:
        same += 1
    return same - same % step
