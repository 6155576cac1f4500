def choose(items, room):
    chosen = []
    for item in sorted(items, key=lambda item: -item.priority):
        if len(item.content.split()) <= room:
            chosen.append(item.key)
            room -= len(item.content.split())
    return chosen
