from whatfits import ContextBudget, ContextBuilder, ContextItem, count_words
from whatfits.core.ordering import selection_order
from whatfits.lab.exercise import Drawing, sentence

FUNCTION = "choose"
LIBRARY = [ContextBuilder.build, selection_order]
STYLE = ContextItem("style", "brief", "memory", 30)
CHAT = ContextItem("chat", "we talked about lamps", "history", 40)
POLICY = ContextItem("policy", "within 30 days", "evidence", 90)
ORDER = ContextItem("order", "came last week", "evidence", 90)
SHOWN = [{"items": [STYLE, CHAT, POLICY], "room": 5}, {"items": [POLICY, ORDER], "room": 4}]


def generate(rng, size):
    keys = rng.sample("abcdefghij", size)
    items = [ContextItem(key, sentence(rng), "evidence", rng.choice([10, 50, 90])) for key in keys]
    return {"items": items, "room": rng.randint(1, 4 * size)}


def expected(items, room):
    return [
        item.key for item in ContextBuilder(count_words).build(items, ContextBudget(room)).items
    ]


def diagnose(case, want, got):
    items = {item.key: item for item in case["items"]}
    cost = {key: count_words(item.content) for key, item in items.items()}
    if sum(cost[key] for key in got) > case["room"]:
        return "over"
    agreed = next(
        (n for n, pair in enumerate(zip(want, got, strict=False)) if len(set(pair)) > 1), len(got)
    )
    if agreed >= len(want):
        return "wrong"
    missed = want[agreed]
    is_exact = sum(cost[key] for key in want[: agreed + 1]) == case["room"]
    if agreed == len(got):
        return "exact" if is_exact else "cutoff"
    return "ties" if items[got[agreed]].priority == items[missed].priority else "ranking"


def draw(function, scenario):
    required = [item.key for item in scenario.items if item.required]
    needed = sum(count_words(item.content) for item in scenario.items if item.required)
    room = scenario.window - scenario.reserve - needed
    optional = [item for item in scenario.items if not item.required]
    return Drawing(kept=required + list(function(optional, max(0, room))))
