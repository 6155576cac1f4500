def trim(messages, room):
    kept, room = [], room - messages[0][1]
    for n in range(len(messages) - 1, 0, -1):
        together = [n, n + 1] if messages[n][0] == "call" else [n]
        size = sum(messages[each][1] for each in together)
        if messages[n][0] != "result" and size <= room:
            kept, room = together + kept, room - size
    return [0, *kept]
