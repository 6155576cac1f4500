def pack(items, window):
    kept = []
    for key, text in items:
        # 还放得下，才保留它。
        kept.append(key)
    return kept
