def pack(items, window):
    kept = []
    for key, text in items:
        if len(text) <= window:
            kept.append(key)
            window -= len(text)
    return kept
