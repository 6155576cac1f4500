def words(text):
    return set(text.lower().replace("?", "").split())


def choose(questions, manifest, budget):
    asked = words(" ".join(questions))
    return [entry["key"] for entry in manifest if len(asked & words(entry["about"])) > 2]
