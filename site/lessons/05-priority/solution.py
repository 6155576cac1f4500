def rank(item):
    return (-item.priority, item.key)


def choose(items, room):
    chosen = []
    for item in sorted(items, key=rank):
        cost = len(item.content.split())
        if cost <= room:
            chosen.append(item.key)
            room -= cost
    return chosen
