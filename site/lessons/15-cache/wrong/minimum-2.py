def cached_tokens(previous, current, minimum, step):
    pairs = list(zip(previous, current, strict=False))
    same = next((n for n, (old, new) in enumerate(pairs) if old != new), len(pairs))
    return same // step * step if same >= minimum else 0
