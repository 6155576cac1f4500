def choose(items, room):
    chosen = []
    for item in items:  # In which order?
        cost = len(item.content.split())
        if cost > room:
            break
        chosen.append(item.key)
        room -= cost
    return chosen
