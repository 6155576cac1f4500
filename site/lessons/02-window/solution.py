def pack(items, window):
    kept = []
    room = window
    for key, text in items:
        cost = len(text.split())
        if cost <= room:
            kept.append(key)
            room -= cost
    return kept
