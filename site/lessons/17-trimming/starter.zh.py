def trim(messages, room):
    kept = list(range(len(messages)))
    while sum(messages[n][1] for n in kept) > room:
        del kept[1]  # 任务之后最旧的一条。这样删可能留下什么？
    return kept
