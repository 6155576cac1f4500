from dataclasses import replace

from whatfits import SpendBudget, backpressure_ms, rule_on
from whatfits.lab.exercise import Mistake, Property, as_drawing, play_with, policy_of

FUNCTION = "admit"
LIBRARY = [rule_on, backpressure_ms]


def budget(used, limit, mode):
    return {"used": used, "limit": limit, "mode": mode}


SHOWN = [
    {"tokens": 10, "budgets": [budget(76, 100, "hard")]},
    {"tokens": 30, "budgets": [budget(90, 100, "soft"), budget(180, 200, "approval")]},
]


def generate(rng, size):
    tokens = rng.randint(1, 30)

    def one():
        limit = rng.choice([100, 200, 1000])
        percent = rng.choice([40, 60, 79, 80, 81, 85, 90, 94, 95, 100, 101, 120])
        mode = rng.choice(["hard", "soft", "approval"])
        return budget(limit * percent // 100 - tokens, limit, mode)

    return {"tokens": tokens, "budgets": [one() for _ in range(1 + size // 3)]}


def valid(case):
    """Round limits keep the shares easy to read."""
    return bool(case["budgets"]) and all(each["limit"] % 100 == 0 for each in case["budgets"])


def expected(tokens, budgets):
    ruling = rule_on(tokens, [SpendBudget("", **each) for each in budgets])
    return ruling.action, ruling.delay_ms


def is_too_mild(case, want, got):
    alone = [expected(case["tokens"], [each])[0] for each in case["budgets"]]
    return len(got) == 2 and got[0] in alone and got[0] != want[0]


def at_the_edges(*percents):
    """Takes a share that is exactly on one of these edges for one just past it."""

    def admit(tokens, budgets):
        def is_on_one(each):
            return 100 * (each["used"] + tokens) in [each["limit"] * n for n in percents]

        nudged = [each | {"used": each["used"] + is_on_one(each)} for each in budgets]
        return expected(tokens, nudged)[0], expected(tokens, budgets)[1]

    return admit


MISTAKES = [
    Mistake("this_call", lambda tokens, budgets: expected(0, budgets)),
    *(Mistake("action", at_the_edges(*edges)) for edges in ([80], [100], [80, 100])),
    Mistake("delay", shows=lambda case, want, got: len(got) == 2 and got[0] == want[0]),
    Mistake("strictest", shows=is_too_mild),
]


PROPERTIES = {
    "one_budget": Property(
        lambda case, want: len(case["budgets"]) == 1, lambda case, want, got: got[0] == want[0]
    ),
    "strictest": Property(holds=lambda case, want, got: got[0] == want[0]),
    "delay": Property(holds=lambda case, want, got: got[1] == want[1]),
}


def draw(function, scenario):
    def judge(tokens, budgets):
        action, delay_ms = function(tokens, [budget(b.used, b.limit, b.mode) for b in budgets])
        return replace(rule_on(tokens, budgets), action=action, delay_ms=delay_ms)

    return as_drawing(play_with(scenario, limits=replace(policy_of(scenario).limits, judge=judge)))
