import re


def words(text):
    return set(re.findall("[a-z]+", text.lower()))


def best_for(question, manifest):
    def rank(entry):
        shared = words(question) & words(entry["about"])
        return len(shared), -entry["tokens"]

    return max(manifest, key=rank)


def choose(questions, manifest, budget):
    keys = []
    for question in questions:
        entry = best_for(question, manifest)
        if entry["key"] not in keys and entry["tokens"] <= budget:
            keys.append(entry["key"])
            budget -= entry["tokens"]
    return keys
