from whatfits import ContextBudget, ContextBuilder, ContextItem, count_words
from whatfits.core.ordering import selection_order
from whatfits.lab.exercise import Drawing, sentence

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


def expected(items, window, counter=count_words):
    ranked = [ContextItem(key, text, "evidence", -n) for n, (key, text) in enumerate(items)]
    return [item.key for item in ContextBuilder(counter).build(ranked, ContextBudget(window)).items]


def diagnose(case, want, got):
    items, window = case["items"], case["window"]
    cost = {key: count_words(text) for key, text in items}
    if any(each not in cost for each in got):
        return "texts"
    used = sum(cost[key] for key in got)
    if used > window:
        return "over"
    if got != want[: len(got)] and got != expected(items, window, len):
        return "exact" if window > 1 and got == expected(items, window - 1) else "order"
    if got == expected(items, window, len):
        return "characters"
    return "exact" if used + cost[want[len(got)]] == window else "cutoff"


def draw(function, scenario):
    required, ranked = selection_order(scenario.items)
    items = [(scenario.items[n].key, scenario.items[n].content) for n in required + ranked]
    return Drawing(kept=function(items, scenario.window - scenario.reserve))
