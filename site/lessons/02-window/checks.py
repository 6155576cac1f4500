from functools import partial

from whatfits import ContextBudget, ContextBuilder, ContextItem, count_words
from whatfits.lab.exercise import Drawing, Mistake, Property, selection_order, sentence

FUNCTION = "pack"
LIBRARY = [ContextBuilder.build]
SHOWN = [
    {
        "items": [
            ("goal", "why did it fail"),
            ("rag", "see the long handbook"),
            ("obs", "timeout"),
        ],
        "window": 6,
    },
    {"items": [("goal", "why did it fail"), ("obs", "timeout")], "window": 5},
    {"items": [("rag", "see the long handbook")], "window": 3},
]


def generate(rng, size):
    keys = rng.sample(["task", "spec", "docs", "log", "note", "plan", "chat", "memo"], size)
    return {"items": [(key, sentence(rng)) for key in keys], "window": rng.randint(1, 4 * size)}


def expected(items, window):
    ranked = [ContextItem(key, text, "evidence", -n) for n, (key, text) in enumerate(items)]
    selection = ContextBuilder(count_words, count_wrappers=False).build(
        ranked, ContextBudget(window)
    )
    return [item.key for item in selection.items]


def packed(items, window, size=count_words, spare=0, stops=False):
    kept = []
    for key, text in items:
        if size(text) + spare <= window:
            kept.append(key)
            window -= size(text)
        elif stops:
            break
    return kept


def smallest_first(items, window):
    return packed(sorted(items, key=lambda item: count_words(item[1])), window)


def has_texts(case, want, got):
    return any(text in got for _, text in case["items"])


def is_over(case, want, got):
    return sum(count_words(text) for key, text in case["items"] if key in got) > case["window"]


MISTAKES = [
    Mistake("exact", partial(packed, spare=1)),
    Mistake("cutoff", partial(packed, stops=True)),
    Mistake("characters", partial(packed, size=len)),
    Mistake("order", smallest_first),
    Mistake("order", lambda items, window: packed(items[::-1], window)),
    Mistake("texts", shows=has_texts),
    Mistake("over", shows=is_over),
]


def stays_within(case, want, got):
    return set(got) & set(want) >= set(want[:1]) and not is_over(case, want, got)


PROPERTIES = {
    "within": Property(lambda case, want: packed(**case, spare=1) == want, stays_within),
    "exact": Property(
        lambda case, want: packed(**case, spare=1) != want == packed(**case, stops=True)
    ),
    "skips": Property(
        lambda case, want: packed(**case, stops=True) != want == packed(**case, spare=1)
    ),
}


def draw(function, scenario):
    required, ranked = selection_order(scenario.items)
    items = [(scenario.items[n].key, scenario.items[n].content) for n in required + ranked]
    return Drawing(kept=function(items, scenario.window - scenario.reserve))
