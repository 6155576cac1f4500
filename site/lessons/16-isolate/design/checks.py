import re
from collections import Counter
from random import Random

from whatfits.lab.exercise import (
    NeededFact,
    Unseen,
    as_drawing,
    keeps,
    play_with,
    runs_for,
    score,
)

FUNCTION = "report"
ROUTINE = (
    "request {} served",
    "health check {} passed",
    "payment {} accepted",
    "session {} opened",
    "session {} closed",
    "receipt {} mailed",
    "basket {} saved",
    "price list {} read",
    "queue holds {} jobs",
    "image {} resized",
)
ERRORS = (
    "pool exhausted",
    "card gateway timed out",
    "disk is full",
    "certificate has expired",
    "deadlock detected",
    "name lookup failed",
    "memory limit reached",
)
CHANGES = (
    "pool size set to {}",
    "release {} went live",
    "firewall rule {} removed",
    "worker count lowered to {}",
    "switched to replica {}",
    "feature flag {} turned on",
    "driver upgraded to version {}",
    "signing key {} rotated",
)
LEVELS = ("ERROR", "FATAL", "ALERT", "CRIT", "FAULT", "PANIC")
"""Each student's server marks its errors with one of these."""
VARIANTS = len(LEVELS)
LEVEL, RUNS = LEVELS[0], []
IN_THE_STORY = {
    "host=pay1": "{level} pool exhausted on pay1 in job 412",
    "change=883": "INFO pool_size=5 set by change 883",
}
"""The lines that the picture's main agent needs, by the arguments of the step that reads them."""


def night(rng, routine, repeats, changes, level=LEVELS[0]):
    """`routine` and `repeats` say how often each routine line and each error comes."""
    lines, facts = [], []
    for text, times in zip(rng.sample(ROUTINE, len(routine)), routine, strict=True):
        lines += [f"INFO {text.format(rng.randint(100, 9999))}" for _ in range(times)]
    for text, times in zip(rng.sample(ERRORS, len(repeats)), repeats, strict=True):
        lines += [f"{level} {text} in job {rng.randint(100, 999)}" for _ in range(times)]
        facts.append(NeededFact(text, "errors", lines[-1]))
    for text in rng.sample(CHANGES, changes):
        words = text.format(rng.randint(2, 99))
        lines.append(f"INFO {words}")
        facts.append(NeededFact(words, "changes", lines[-1]))
    rng.shuffle(lines)
    log = [f"02:{n // 3:02}:{n % 3 * 20:02} {line}" for n, line in enumerate(lines)]
    return Unseen({"log": log, "budget": 14 * len(facts)}, facts)


def for_student(variant, seed):
    level, rng = LEVELS[variant - 1], Random(variant)
    shown = night(rng, [3, 2], [3], 1, level), night(rng, [6, 5, 4], [7, 1], 2, level)
    sizes = [20, 14, 10, 8, 7, 6, 5, 4, 4, 3], [32, 4, 1], 2
    runs = runs_for(variant, seed, lambda rng: night(rng, *sizes, level))
    return {"SHOWN": [each.case for each in shown], "LEVEL": level, "RUNS": runs}


def generate(rng, size):
    return night(rng, [2], [1 + size // 4], 1).case


def expected(log, budget):
    shapes = [re.sub(r"\d", "", line) for line in log]
    times, kept = Counter(shapes), {}
    for shape, line in zip(shapes, log, strict=True):
        if "INFO" not in line or times[shape] == 1:
            kept.setdefault(shape, line)
    return "\n".join(kept.values())[: 4 * budget]


def accepts(case, want, got):
    """Any text will do here. `examine` scores it."""
    return True


def examine(names, scenario):
    return score(names[FUNCTION], expected, RUNS)


PROPERTIES = {
    feedback_code: keeps(feedback_code, FUNCTION, lambda: RUNS)
    for feedback_code in ("errors", "changes")
}


def draw(function, scenario):
    def write_report(steps, budget):
        """The function gets a log like those that it was scored on, with the story's line in it."""
        log = night(Random(0), [20, 14, 10, 8, 7], [], 0).case["log"]
        for args in IN_THE_STORY.keys() & {each.args for each in steps}:
            log[len(log) // 2] = "02:09:40 " + IN_THE_STORY[args].format(level=LEVEL)
        return function(log, budget)

    return as_drawing(play_with(scenario, write_report=write_report))
