def cached_tokens(previous, current, minimum, step):
    same = 0
    for old, new in zip(previous, current, strict=False):
        if old != new:
            break
        same += 1

    same -= same % step
    return same if same >= minimum else 0
