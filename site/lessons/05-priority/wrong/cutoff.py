def choose(items, room):
    chosen = []
    for item in sorted(items, key=lambda item: (-item.priority, item.key)):
        room -= len(item.content.split())
        if room < 0:
            break
        chosen.append(item.key)
    return chosen
