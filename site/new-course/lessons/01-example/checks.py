from whatfits.lab.exercise import Drawing, Mistake, Property

FUNCTION = "strongest"
SHOWN = [{"pairs": [("offers", 70), ("ask", 100), ("board", 50)], "n": 2}]


def generate(rng, size):
    """One more case to try. The page uses a fixed seed, and `whatfits grade` another as well."""
    pairs = [(f"item{n}", priority) for n, priority in enumerate(rng.sample(range(100), size))]
    return {"pairs": pairs, "n": rng.randint(1, 4)}


def valid(case):
    """A failing case is made smaller before it is shown. That must not produce a tie."""
    return len({priority for _, priority in case["pairs"]}) == len(case["pairs"])


def expected(pairs, n):
    return [key for key, _ in sorted(pairs, key=lambda pair: -pair[1])[:n]]


def weakest(pairs, n):
    return expected(pairs, len(pairs))[::-1][:n]


# Each names a feedback in en.md. It is given only if the student's answers bear it out every time.
MISTAKES = [
    Mistake("backwards", like=weakest),
    Mistake("count", shows=lambda case, want, got: len(got) != len(want)),
]

# `whatfits grade` gives partial credit for each.
PROPERTIES = {"best": Property(holds=lambda case, want, got: got[:1] == want[:1])}


def draw(function, scenario):
    return Drawing(kept=function([(item.key, item.priority) for item in scenario.items], 2))
