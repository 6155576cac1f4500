def trim(messages, room):
    kept = list(range(len(messages)))
    while sum(messages[n][1] for n in kept) > room:
        del kept[1]  # The oldest, after the task. What can this leave behind?
    return kept
