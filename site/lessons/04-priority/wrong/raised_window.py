def choose(items, room):
    room = 1000
    return [item.key for item in items if len(item.content.split()) <= room]
