def choose(items, room):
    chosen = []
    for item in items:  # 该按什么顺序？
        cost = len(item.content.split())
        if cost > room:
            break
        chosen.append(item.key)
        room -= cost
    return chosen
