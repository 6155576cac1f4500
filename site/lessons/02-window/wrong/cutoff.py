def pack(items, window):
    kept, used = [], 0
    for key, text in items:
        used += len(text.split())
        if used <= window:
            kept.append(key)
    return kept
