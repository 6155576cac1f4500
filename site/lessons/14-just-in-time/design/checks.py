import re
from dataclasses import replace
from itertools import product
from random import Random

from whatfits import count_chars
from whatfits.lab.exercise import (
    NeededFact,
    Unseen,
    as_drawing,
    keeps,
    play_rewritten,
    runs_for,
    score,
)

FUNCTION = "choose"
PEOPLE = ("widow", "clerk", "landlady", "captain", "doctor", "priest")
THINGS = ("letter", "ledger", "key", "boat", "bell", "map")
TITLES = ("The {0} hides the {1}", "The {1} reaches the {0}", "The {0} loses the {1}")
QUESTIONS = (
    "What does the {0} do with the {1}?",
    "Why does the {1} matter to the {0}?",
    "About the {0}: where is the {1}?",
    "Does the {0}, in the end, keep the {1}?",
    "What becomes of the {0}'s {1}?",
    "Tell me about the {1} (and the {0}).",
)
"""Each student's questions are worded in one of these ways."""
VARIANTS = len(QUESTIONS)
RUNS = []
BUDGET = 1500


def entry(key, about, tokens):
    return {"key": key, "about": about, "tokens": tokens}


def book(rng, chapters, notes, wording=QUESTIONS[0]):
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
    questions = [wording.format(*subjects[n]) for n in asked]
    facts = [
        NeededFact(abouts[n], "in_chapter" if n == bare else "in_note", question)
        for n, question in zip(asked, questions, strict=True)
    ]
    return Unseen({"questions": questions, "manifest": manifest, "budget": BUDGET}, facts)


def for_student(variant, seed):
    wording, rng = QUESTIONS[variant - 1], Random(variant)
    return {
        "SHOWN": [book(rng, 3, 1, wording).case, book(rng, 6, 3, wording).case],
        "RUNS": runs_for(variant, seed, lambda rng: book(rng, 14, 7, wording)),
    }


def generate(rng, size):
    return book(rng, 2 + size // 4, 1).case


def valid(case):
    return bool(case["manifest"])


def words(text):
    return set(re.findall("[a-z]+", text.lower()))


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


def examine(names, scenario):
    return score(names[FUNCTION], expected, RUNS, fetched)


PROPERTIES = {
    feedback_code: keeps(feedback_code, FUNCTION, lambda: RUNS, fetched)
    for feedback_code in ("in_note", "in_chapter")
}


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
