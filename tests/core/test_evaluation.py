from dataclasses import replace

import pytest

from whatfits import (
    CacheTerms,
    ContextBudget,
    ContextItem,
    DropOldest,
    Policy,
    Script,
    ScriptedStep,
    Tool,
    broken_invariants,
    evaluate,
    padded,
    stable_prefix,
)
from whatfits.core.replay.evaluation import SectionCount, Spread, spread


def step(text, tokens=10, **more):
    return ScriptedStep(padded(text, tokens), **more)


def task(name, *steps, **more):
    return Script(padded("spec", 10), padded(name, 10), steps, name=name, **more)


def test_every_measure_on_a_tiny_set():
    tasks = [
        task("short", step("a1")),  # 30 tokens
        task("long", step("b1"), step("b2"), step("b3"), step("b4", needs=("b1",))),  # 30 40 40 40
        task("cut", step("c1"), step("c2", traps=("c2",)), interrupt_after=1),  # 30, then 34
        task("huge", step("d1", 99)),  # never sent
    ]
    result = evaluate(tasks, Policy(ContextBudget(40), history=DropOldest(), cache=CacheTerms(0)))
    assert [each.faults for each in result.results] == [(), ("lost",), ("trap",), ("overflow",)]
    assert [each.run.tokens for each in result.results] == [30, 150, 64, 0]
    assert result.passed == 1
    assert result.tokens_per_call == Spread(34, 40)
    assert result.tokens_per_task == Spread(30, 150)
    assert result.cached_share == (0 + (10 + 30 + 20 + 20) + (10 + 10)) / 244
    assert result.sections == {
        "instructions": SectionCount(7, 7, 0),
        "request": SectionCount(7, 7, 0),
        "observation": SectionCount(7, 7, 0),
        "history": SectionCount(1 + 2 + 3, 3, 3),
        "state": SectionCount(1, 1, 0),
    }
    assert (result.interrupted, result.checkpoints_reused) == (1, 1)
    assert result.stop_reasons == {"finished": 3, "overflow": 1}


def test_percentiles_are_by_nearest_rank():
    assert [spread(range(1, n + 1)) for n in (0, 1, 20, 21)] == [
        Spread(0, 0),
        Spread(1, 1),
        Spread(10, 19),
        Spread(11, 20),
    ]


def sound(items, disabled, usable):
    return [item for item in items if item.tool not in disabled]


@pytest.mark.parametrize(
    ("build", "faults"),
    [
        (sound, ()),
        (lambda *given: sound(*given)[1:], ("spec",)),
        (lambda *given: sound(*given)[:-1], ("observation",)),
        (lambda items, *_: items, ("disabled_tool",)),
        (lambda items, *_: [replace(item, tool="") for item in items], ("disabled_tool",)),
        (
            lambda *given: [*sound(*given), ContextItem("more", "x" * 999, "evidence", 0)],
            ("overflow", "budget"),
        ),
        (lambda *given: sound(*given)[::-1], ("prefix",)),
    ],
)
def test_each_invariant_catches_a_broken_packer(build, faults):
    tools = [Tool("ssh", "Log in.")]
    tasks = [task(name, step("seen", disables=("ssh",)), tools=tools) for name in ("one", "two")]
    result = evaluate(tasks, Policy(ContextBudget(99), build_context=build))
    assert [each.faults for each in result.results] == [faults, faults]


def test_tasks_with_other_examples_need_not_share_a_prefix():
    tasks = [
        task(name, step("seen"), tools=[Tool("a", "", examples=(name,)), Tool("b", "")])
        for name in ("one", "two")
    ]
    assert evaluate(tasks, Policy(ContextBudget(99))).passed == 2


def test_the_invariants_on_one_prompt():
    items = [ContextItem("docs", "\ud800" * 9, "tools", 0, tool="ssh")]
    wanted = {"spec": "spec", "observation": "seen", "budget": 2}
    assert broken_invariants(items, disabled=["ssh"], **wanted) == [
        "spec",
        "observation",
        "disabled_tool",
        "budget",
    ]
    assert stable_prefix([*items, ContextItem("q", "?", "request", 0)]) == stable_prefix(items)
    with pytest.raises(TypeError, match="collection of names"):
        broken_invariants(items, disabled="ssh", **wanted)


def test_no_tasks_is_an_error():
    with pytest.raises(ValueError, match="no tasks"):
        evaluate([], Policy(ContextBudget(9)))
