def cached_tokens(previous, current, minimum, step):
    same = sum(old == new for old, new in zip(previous, current, strict=False)) // step * step
    return same if same >= minimum else 0
