def pack(items, window):
    kept = []
    for key, text in items:
        if len(text.split()) < window:
            kept.append(key)
            window -= len(text.split())
    return kept
