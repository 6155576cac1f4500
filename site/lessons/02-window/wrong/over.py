def pack(items, window):
    return [key for key, text in items if len(text.split()) <= window]
