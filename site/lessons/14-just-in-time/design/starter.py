def choose(questions, manifest, budget):
    # This takes whatever comes first. Do better.
    keys = []
    for entry in manifest:
        if entry["tokens"] <= budget:
            keys.append(entry["key"])
            budget -= entry["tokens"]
    return keys
