from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

from whatfits import count_chars
from whatfits.lab.exercise.replays import as_drawing, play_rewritten
from whatfits.lab.exercise.scoring import NeededFact, Unseen, score

FUNCTION = "choose"
PEOPLE = ("widow", "clerk", "landlady", "captain", "doctor", "priest")
THINGS = ("letter", "ledger", "key", "boat", "bell", "map")
TITLES = ("The {0} hides the {1}", "The {1} reaches the {0}", "The {0} loses the {1}")
QUESTIONS = ("What does the {0} do with the {1}?", "Why does the {1} matter to the {0}?")
BUDGET = 1500


def entry(key, about, tokens):
    return {"key": key, "about": about, "tokens": tokens}


def book(rng, chapters, notes):
    """All its notes fit in the budget, and so do a chapter and two notes. Two chapters do not."""
    subjects = rng.sample([*product(rng.sample(PEOPLE, 4), rng.sample(THINGS, 4))], chapters)
    abouts = [rng.choice(TITLES).format(*each) for each in subjects]
    *noted, bare = rng.sample(range(chapters), notes + 1)
    manifest = [
        entry(f"ch{n + 1}", about, rng.randint(800, 1000)) for n, about in enumerate(abouts)
    ]
    manifest += [entry(f"note{n + 1}", abouts[n], rng.randint(150, 200)) for n in sorted(noted)]
    asked = [*noted[:2], bare]
    rng.shuffle(asked)
    questions = [rng.choice(QUESTIONS).format(*subjects[n]) for n in asked]
    facts = [
        NeededFact(abouts[n], "in_chapter" if n == bare else "in_note", question)
        for n, question in zip(asked, questions, strict=True)
    ]
    return Unseen({"questions": questions, "manifest": manifest, "budget": BUDGET}, facts)


SHOWN = [book(Random(2), 3, 1).case, book(Random(5), 6, 3).case]


def generate(rng, size):
    return book(rng, 2 + size // 4, 1).case


def valid(case):
    return bool(case["manifest"])


def words(text):
    return set(text.lower().replace("?", "").split())


def best_for(question, manifest):
    return max(manifest, key=lambda e: (len(words(question) & words(e["about"])), -e["tokens"]))


def expected(questions, manifest, budget):
    keys = []
    for best in (best_for(question, manifest) for question in questions):
        if best["key"] not in keys and best["tokens"] <= budget:
            keys.append(best["key"])
            budget -= best["tokens"]
    return keys


def accepts(case, want, got):
    """Any of the manifest's keys will do here. `examine` scores them."""
    return all(key in [each["key"] for each in case["manifest"]] for key in got)


def fetched(case, keys):
    entries = [each for each in case["manifest"] if each["key"] in keys]
    return "\n".join(each["about"] for each in entries), sum(each["tokens"] for each in entries)


@cache
def unseen():
    rng = Random(41)
    return [book(rng, 14, 7) for _ in range(20)]


def examine(names, scenario):
    return score(names[FUNCTION], expected, unseen(), fetched)


def draw(function, scenario):
    def with_own_choices(script):
        abouts = {each.key: each.about for each in script.documents}
        manifest = [entry(d.key, d.about, count_chars(d.text)) for d in script.documents]

        def rewritten(step):
            if not (questions := [f"{abouts[key]}?" for key in step.fetch if key in abouts]):
                return step
            chosen = [key for key in function(questions, manifest, BUDGET) if key in abouts]
            return replace(step, fetch=(*chosen, *(k for k in step.fetch if k not in abouts)))

        return replace(script, steps=[*map(rewritten, script.steps)])

    return as_drawing(play_rewritten(scenario, with_own_choices))
