def trim(messages, room):
    kept = list(range(len(messages)))
    while sum(messages[n][1] for n in kept) > room:
        del kept[0]
    if kept and messages[kept[0]][0] == "result":
        del kept[0]
    return kept
