def trim(messages, room):
    kept = list(range(len(messages)))
    while sum(messages[n][1] for n in kept) > room:
        del kept[1]
    while len(kept) > 1 and messages[kept[1]][0] != "call":
        del kept[1]
    return kept
