def room_left(items, window, reserve):
    return window - reserve - sum(len(item.content.split()) for item in items)
