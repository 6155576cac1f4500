from whatfits import count_words
from whatfits.lab.exercise import Drawing, Packer, sentence

FUNCTION = "count"
LIBRARY = [count_words]
SHOWN = [{"text": "we meet at noon"}]


def generate(rng, size):
    return {"text": sentence(rng, size)}


def expected(text):
    return count_words(text)


def diagnose(case, want, got):
    return "characters" if got == len(case["text"]) else "gaps"


def draw(function, scenario):
    outcome = Packer().pack(scenario, function)
    return Drawing(kept=outcome.kept, costs=outcome.cost)
