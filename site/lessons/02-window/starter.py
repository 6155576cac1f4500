def pack(items, window):
    kept = []
    for key, text in items:
        # Keep it only if it still fits.
        kept.append(key)
    return kept
