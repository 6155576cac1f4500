from dataclasses import replace

from whatfits import CACHE_PRESETS, first_difference
from whatfits.lab.exercise import Mistake, Property, as_drawing, play_with, policy_of

FUNCTION = "cached_tokens"
LIBRARY = [first_difference]


def case(previous, current, minimum, step):
    return {"previous": list(previous), "current": list(current), "minimum": minimum, "step": step}


SHOWN = [case("abcdef", "abcXef", 2, 1), case("abcde", "abcdefg", 2, 2), case("abc", "aXc", 2, 1)]


def generate(rng, size):
    previous = rng.choices("abcdef", k=rng.randint(0, 3 * size))
    current = previous[: rng.randint(len(previous) // 2, 4 * size)] + ["g"] * rng.randint(0, 2)
    if current and rng.random() < 0.6:
        current[rng.randrange(len(current))] = "X"
    return case(previous, current, rng.randint(1, size + 2), rng.randint(1, 4))


def cacheable(same, minimum, step):
    rounded = same - same % step
    return rounded if rounded >= minimum else 0


def expected(previous, current, minimum, step):
    return cacheable(first_difference(previous, current), minimum, step)


def anywhere(previous, current, minimum, step):
    same = sum(old == new for old, new in zip(previous, current, strict=False))
    return cacheable(same, minimum, step)


def billed_as(rule):
    return lambda previous, current, **terms: rule(first_difference(previous, current), **terms)


MISTAKES = [
    Mistake("after", anywhere),
    Mistake("minimum", billed_as(lambda n, minimum, step: cacheable(n, 0, step))),
    Mistake("minimum", billed_as(lambda n, minimum, step: cacheable(n, minimum + 1, step))),
    Mistake("minimum", billed_as(lambda n, minimum, step: n - n % step if n >= minimum else 0)),
    Mistake("step", billed_as(lambda n, minimum, step: cacheable(n, minimum, 1))),
    Mistake("step", billed_as(lambda n, minimum, step: n if cacheable(n, minimum, step) else 0)),
    Mistake("step", billed_as(lambda n, minimum, step: cacheable(n + step - 1, minimum, step))),
]


def shared(case):
    return first_difference(case["previous"], case["current"])


PROPERTIES = {
    "prefix": Property(lambda case, want: want == shared(case) > case["minimum"]),
    "step": Property(lambda case, want: shared(case) > want > case["minimum"]),
    "minimum": Property(lambda case, want: shared(case) and want in (0, shared(case))),
}


def draw(function, scenario):
    terms = policy_of(scenario).cache or CACHE_PRESETS["anthropic-5m"]

    def billed(run):
        calls, previous, numbers = [], [], {}
        for call in run.calls:
            cost = {decision.key: decision.cost for decision in call.decisions}
            current = []
            for item in call.items:
                # A short name for the item's text stands in for each of its tokens.
                token = str(numbers.setdefault(item.content, len(numbers)))
                current += [token] * cost[item.key]
            previous = [] if "expired" in call.events else previous
            cached = function(previous, current, terms.min_prefix, terms.granularity)
            use = terms.bill(call.tokens, max(0, min(int(cached), call.tokens)))
            calls.append(replace(call, cached=use.cached, cost=use.cost))
            previous = current
        return replace(run, calls=tuple(calls))

    played = play_with(scenario)
    results = tuple(replace(result, run=billed(result.run)) for result in played.results)
    return as_drawing(replace(played, results=results))
