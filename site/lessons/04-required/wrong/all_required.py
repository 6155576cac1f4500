def room_left(items, window, reserve):
    for item in items:
        item.required = True
    return window - reserve
