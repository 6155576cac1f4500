import re


def words(text):
    return set(re.findall("[a-z]+", text.lower()))


def choose(questions, manifest, budget):
    asked = words(" ".join(questions))
    return [entry["key"] for entry in manifest if len(asked & words(entry["about"])) > 2]
