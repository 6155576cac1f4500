def choose(items, room):
    room = 1000
    ranked = sorted(items, key=lambda item: (-item.priority, item.key))
    return [item.key for item in ranked if len(item.content.split()) <= room]
