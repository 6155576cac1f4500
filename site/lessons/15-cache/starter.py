def cached_tokens(previous, current, minimum, step):
    same = 0
    # Count the tokens before the first difference.

    return same
