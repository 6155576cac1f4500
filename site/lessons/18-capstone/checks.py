from dataclasses import replace
from functools import cache, lru_cache
from random import Random

from whatfits import ContextItem, broken_invariants, count_chars
from whatfits.lab.exercise import (
    Finding,
    Property,
    Raised,
    as_drawing,
    disguised,
    play_with,
    sentence,
    symptoms,
    try_each,
)

FUNCTION = "build_context"
SEED = None
ESSENTIAL = ("instructions", "tools", "request", "observation")


def item(key, content, kind, **more):
    return ContextItem(key, content, kind, 0, **more)


def tool(name):
    return item(name, f"{name}(id)", "tools", tool=name)


def cost(items):
    return sum(count_chars(each.content) for each in items)


def essentials(items, disabled):
    """In a stable order."""
    found = [each for each in items if each.kind in ESSENTIAL and each.tool not in disabled]
    return sorted(found, key=lambda each: (ESSENTIAL.index(each.kind), each.key))


SPEC, GOAL = item("spec", "Be exact.", "instructions"), item("goal", "Where is it?", "request")
OLD, LATEST = item("step 1", "It was paid for.", "history"), item("step 2", "Sent.", "observation")
SHOWN = [
    {"items": [tool("refund"), SPEC, GOAL, OLD, LATEST], "disabled": ("refund",), "budget": 12},
    {"items": [tool("mail"), tool("find"), SPEC, GOAL, OLD, LATEST], "disabled": (), "budget": 12},
]


def generate(rng, size):
    names = rng.sample(["find", "mail", "refund", "stock"], rng.randint(1, 3))
    items = [*map(tool, names), item("clock", f"Time: {rng.randint(10, 23)}:00", "state"), SPEC]
    items += [item(f"doc:{n}", sentence(rng, 9), "evidence") for n in range(size // 3)]
    items.append(item("goal", sentence(rng) + "?", "request"))
    items += [item(f"step {n}", f"{sentence(rng, 9)} id={n}", "history") for n in range(1, size)]
    items.append(item(f"step {size}", f"Got {rng.randint(10, 99)} rows", "observation"))
    disabled = tuple(name for name in names if rng.random() < 0.3)
    budget = cost(essentials(items, disabled)) + rng.randint(0, 4 * size)
    return {"items": items, "disabled": disabled, "budget": budget}


def valid(case):
    kinds = {each.kind for each in case["items"]}
    is_whole = {"instructions", "request", "observation"} <= kinds and SPEC in case["items"]
    return is_whole and cost(essentials(case["items"], case["disabled"])) <= case["budget"]


def expected(items, disabled, budget):
    """One right answer of many."""
    *sent, latest = essentials(items, disabled)
    for each in items:
        if each.kind in ("evidence", "history") and cost([*sent, each, latest]) <= budget:
            sent.append(each)
    return [*sent, latest]


def faults(case, want, got):
    if not all(isinstance(i, ContextItem) for i in got) or len({i.key for i in got}) < len(got):
        return ["type"]
    limits = {"disabled": case["disabled"], "budget": case["budget"], "counter": count_chars}
    broken = broken_invariants(got, spec=SPEC.content, observation=want[-1].content, **limits)
    texts = "\n".join(each.content for each in got)
    needed = [
        i for i in essentials(case["items"], case["disabled"]) if i.kind in ("tools", "request")
    ]
    return broken if all(each.content in texts for each in needed) else [*broken, "request"]


def accepts(case, want, got):
    return not faults(case, want, got)


MISTAKES = symptoms(
    faults,
    {
        "type": None,
        **dict.fromkeys(("spec", "observation"), lambda case, want: True),
        "disabled_tool": lambda case, want: case["disabled"],
        "budget": lambda case, want: cost(case["items"]) > case["budget"] + 9,
        "request": lambda case, want: True,
    },
)


@lru_cache(maxsize=5000)
def unranked(item):
    return replace(item, priority=0, required=False)


def play(function, scenario):
    """The function gets everything, in a careless order, with no hint of what matters."""

    def build(items, disabled, budget):
        return function([*map(unranked, items)], disabled, budget)

    raw = {"history": None, "documents": "preload", "top_k": None, "drop_superseded": False}
    careless = {"timestamp": "top", "tool_order": "varying"}
    return play_with(scenario, build_context=build, scratchpad=True, **raw, **careless)


def call_key(items, disabled, budget):
    """The clock is left out, since a task that stops early makes every later one start sooner."""
    return (*(each for each in items if each.key != "clock"), disabled, budget)


@lru_cache(maxsize=2)
def calls_in(scenario):
    """What a function is offered does not depend on its answers, so all its calls are known."""
    calls = {}

    def note(*call):
        calls[call_key(*call)] = call
        return []

    play(note, scenario)
    return calls


@lru_cache(maxsize=1)
def found_for(function):
    """Several properties need the same results for one learner's code, so they are kept here."""
    return {}


async def task_results(function, scenario):
    if "results" not in (found := found_for(function)):
        calls = calls_in(scenario)
        answers = dict(zip(calls, await try_each(function, calls.values()), strict=True))

        def answered(*call):
            if isinstance(answer := answers[call_key(*call)], Raised):
                raise answer.error
            return answer

        found["results"] = play(answered, scenario).results
    return found["results"]


def has_early_clock(call):
    """The clock is new on every call, so nothing after it is ever read from the cache."""
    keys = [each.key for each in call.items]
    after = call.items[keys.index("clock") :] if "clock" in keys else ()
    return any(each.kind in ("request", "evidence", "history") for each in after)


async def early_clock(function, scenario):
    for n, result in enumerate(await task_results(function, scenario)):
        for call in filter(has_early_clock, result.run.calls):
            keys, where = [each.key for each in call.items], scenario.scripts[n].goal
            return Finding("clock", f"{n + 1}. {where}", returned=str(keys), task=n + 1)
    return None


async def failed_task(function, scenario):
    results = await task_results(function, scenario)
    failures = [(fault, n) for n, result in enumerate(results) for fault in result.faults]
    if not failures:
        return None
    # A broken invariant comes first: it usually fails many tasks at once.
    fault, n = min(failures, key=lambda failure: failure[0] in ("lost", "trap"))
    run, where = results[n].run, f"{n + 1}. {scenario.scripts[n].goal}"
    if fault == "lost":
        return Finding(
            fault, where, expected=f"{run.lost[0].fact!r} ({run.lost[0].key})", task=n + 1
        )
    traps = [repr(trap) for call in run.calls for trap in call.traps]
    return Finding(fault, where, returned=traps[0] if fault == "trap" else "", task=n + 1)


def without(kind):
    return lambda *case: [each for each in expected(*case) if each.kind != kind]


def with_changing_prefix(items, disabled, budget):
    spec, *rest = essentials(items, disabled)
    clock = [each for each in items if each.key == "clock"]
    return [spec, *clock, *sorted(rest, key=lambda each: each.kind != "request")]


RIGHT = {"full": expected, "bare": lambda items, disabled, budget: essentials(items, disabled)}
BROKEN = {
    "spec": without("instructions"),
    "observation": without("observation"),
    "disabled_tool": lambda items, disabled, budget: expected(items, (), budget),
    "budget": lambda items, disabled, budget: expected(items, disabled, 10**9),
    "prefix": with_changing_prefix,
}


@cache
def cases_for_tests():
    rng = Random(5)
    cases = [generate(rng, size).values() for size in [*range(1, 9)] * 3]
    # With room for the clock and the disabled tools, a broken packer breaks only one invariant.
    return [(i, off, max(budget, cost(essentials(i, ())) + 3)) for i, off, budget in cases]


def as_build(packer):
    """Every packer has to look the same to a test."""

    def build(items, disabled, budget):
        return packer(items, disabled, budget)

    return build


async def errors_of(test, packers):
    """The first error that the test raises on each packer, for those on which it raises any."""
    cases, errors = cases_for_tests(), {}
    calls = [(name, (as_build(packers[name]), *case)) for name in packers for case in cases]
    answers = await try_each(test, [arguments for _, arguments in calls])
    for (name, _), answer in zip(calls, answers, strict=True):
        if isinstance(answer, Raised):
            errors.setdefault(name, answer.error)
    return errors


async def try_tests(names):
    """Each test's error on a right packer, and the broken packers that the other tests miss."""
    if "tests" not in (found := found_for(names[FUNCTION])):
        alarms, missed = {}, BROKEN
        for name, test in tests_in(names).items():
            errors = await errors_of(test, RIGHT | missed)
            if on_right := [errors[each] for each in RIGHT if each in errors]:
                alarms[name] = on_right[0]
            else:
                missed = {each: packer for each, packer in missed.items() if each not in errors}
        found["tests"] = alarms, [*missed]
    return found["tests"]


def slip_of(name):
    """The smallest input on which that packer goes wrong, with what it sends."""

    def keys(items):
        return [each.key for each in items]

    def sent(case):
        return keys(BROKEN[name](*case))

    def shows_the_slip(case):
        # With no tool after them, the clock and the ticket are not in the prefix.
        if name == "prefix":
            return any(each.tool for each in BROKEN[name](*case))
        return sent(case) != keys(expected(*case))

    examples = filter(shows_the_slip, cases_for_tests())
    items, disabled, budget = case = min(examples, key=lambda case: len(case[0]))
    return f"items: {keys(items)}\ndisabled: {disabled}\nbudget: {budget}\n→ {sent(case)}"


def tests_in(names):
    return {n: test for n, test in names.items() if n.startswith("test_") and callable(test)}


async def weak_tests(names):
    alarms, missed = await try_tests(names)
    for name, error in alarms.items():
        if not isinstance(error, AssertionError):  # Then it is a slip in the test itself.
            raise error
        return Finding("false_alarm", name, error=error)
    return Finding(f"missed_{missed[0]}", slip_of(missed[0])) if missed else None


def for_student(variant, seed):
    return {"SEED": seed}


async def examine(names, scenario):
    given = names[FUNCTION], disguised(scenario, SEED)
    return await failed_task(*given) or await early_clock(*given) or await weak_tests(names)


def obeys(rule, where):
    """Sending nothing breaks no limit, so the essential items must be there too."""
    needed = {rule, "type", "spec", "observation", "request"}
    return Property(where, lambda *trial: needed.isdisjoint(faults(*trial)))


def never(fault):
    async def proves(names, scenario):
        results = await task_results(names[FUNCTION], disguised(scenario, SEED))
        return not any({fault, "overflow", "spec", "observation"} & {*r.faults} for r in results)

    return Property(proves=proves)


async def keeps_the_cache(names, scenario):
    is_stable = await never("prefix").proves(names, scenario)
    return is_stable and not await early_clock(names[FUNCTION], disguised(scenario, SEED))


def catches(packer):
    async def proves(names, scenario):
        _, missed = await try_tests(names)
        return packer not in missed

    return Property(proves=proves)


PROPERTIES = {
    "budget": obeys("budget", lambda case, want: not case["disabled"]),
    "disabled_tool": obeys("disabled_tool", lambda case, want: case["disabled"]),
    "prefix": Property(proves=keeps_the_cache),
    "facts": never("lost"),
    "no_traps": never("trap"),
    **{f"tests_{name}": catches(name) for name in BROKEN if name != "spec"},
}


def draw(function, scenario):
    return as_drawing(play(function, scenario))
