from whatfits import ContextBudget, ContextBuilder, ContextItem, ContextOverflowError, count_words
from whatfits.lab.exercise import Drawing, Raised, sentence

FUNCTION = "room_left"
LIBRARY = [ContextBuilder.build]
RAISES = [ContextOverflowError, ValueError]
RULES = ContextItem("rules", "ask for a photo", "instructions", 0, True)
CHAT = ContextItem("chat", "nice weather", "history", 0)
SHOWN = [
    {"items": [RULES, CHAT], "window": 10, "reserve": 3},
    {"items": [RULES], "window": 5, "reserve": 2},
    {"items": [CHAT, CHAT], "window": 10, "reserve": 0},
    {"items": [CHAT], "window": 5, "reserve": 5},
]


def generate(rng, size):
    keys = rng.sample("abcdefghij", size)
    if rng.random() < 0.1:
        keys.append(keys[0])
    items = [ContextItem(key, sentence(rng), "history", 0, rng.random() < 0.6) for key in keys]
    return {"items": items, "window": rng.randint(1, 5 * size), "reserve": rng.randint(0, 3)}


def expected(items, window, reserve):
    budget = ContextBudget(window, reserve)
    selection = ContextBuilder(count_words).build(items, budget)
    needed = sum(each.cost for each in selection.decisions if each.status == "required")
    return budget.usable_input_tokens - needed


def error_in(answer):
    return answer.error if isinstance(answer, Raised) else None


def accepts(case, want, got):
    wanted, raised = error_in(want), error_in(got)
    if isinstance(wanted, ContextOverflowError):
        return isinstance(raised, ContextOverflowError) and raised.shortfall == wanted.shortfall
    return isinstance(raised, ValueError) if wanted else got == want


def diagnose(case, want, got):
    wanted, raised = error_in(want), error_in(got)
    usable = case["window"] - case["reserve"]
    everything = sum(count_words(item.content) for item in case["items"])
    if isinstance(got, Exception):
        return "returned"
    if isinstance(wanted, ValueError):
        return "no_room" if usable <= 0 else "duplicate"
    if wanted:
        return "numbers" if isinstance(raised, ContextOverflowError) else "quiet"
    if isinstance(raised, ContextOverflowError):
        return "exact" if want == 0 and raised.shortfall == 0 else "optional"
    if got == usable - everything:
        return "optional"
    return "reserve" if got == want + case["reserve"] else "uncosted" if got == usable else "wrong"


def draw(function, scenario):
    required = [item.key for item in scenario.items if item.required]
    try:
        room = function(list(scenario.items), scenario.window, scenario.reserve)
    except ContextOverflowError:
        return Drawing(kept=required, remark="raise ContextOverflowError")
    optional = [item for item in scenario.items if not item.required]
    chosen = (
        ContextBuilder(count_words).build(optional, ContextBudget(room)).items if room > 0 else ()
    )
    return Drawing(kept=required + [item.key for item in chosen], remark=f"return {room}")
