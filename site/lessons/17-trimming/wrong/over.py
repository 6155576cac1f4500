def trim(messages, room):
    kept = list(range(len(messages)))
    while sum(messages[n][1] for n in kept) > room:
        del kept[1]
    if len(kept) > 1 and messages[kept[1]][0] == "result":
        kept.insert(1, kept[1] - 1)
    return kept
