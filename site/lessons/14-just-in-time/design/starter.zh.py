def choose(questions, manifest, budget):
    # 这样只是排在前面的先拿。想个更好的办法。
    keys = []
    for entry in manifest:
        if entry["tokens"] <= budget:
            keys.append(entry["key"])
            budget -= entry["tokens"]
    return keys
