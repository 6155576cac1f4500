"""Carries runs from the exercise worker to the drawing worker, as plain data.

Learner code can send anything at all, so reading checks every value that will be drawn.
"""

from collections.abc import Collection, Mapping
from dataclasses import astuple
from typing import Any, get_args

from whatfits.core.agents.spending import Action, Ruling
from whatfits.core.history.checkpoint import Checkpoint
from whatfits.core.items import ContextItem, Decision, Status
from whatfits.core.replay.evaluation import Evaluation, TaskResult
from whatfits.core.replay.invariants import INVARIANTS
from whatfits.core.replay.losses import CAUSES
from whatfits.core.replay.results import Call, Loss, Run, StopReason
from whatfits.lab.replay.story import without_filler
from whatfits.wording import REASONS

LONGEST_TEXT = 1500
FAULTS = (*get_args(StopReason), *INVARIANTS, "lost", "trap")
EVENTS = (
    *("oldest", "summarised", "summary_failed", "cleared", "recalling", "recalled"),
    *("resumed", "restarted", "reported", "expired"),
)


def record(evaluation: Evaluation) -> dict[str, Any]:
    numbers: dict[ContextItem, int] = {}  # Most items are in many calls, and are sent once.

    def numbered(items: Collection[ContextItem]) -> list[int]:
        return [numbers.setdefault(item, len(numbers)) for item in items]

    def call(c: Call) -> list[object]:
        decisions = [[d.status, d.cost, d.cause, d.left, d.detail] for d in c.decisions]
        return [
            [c.step, c.at, c.tokens, c.cached, c.cost, c.removed_earlier],
            [c.agent, numbered(c.items), numbered(c.candidates), decisions],
            [c.needs, [*map(astuple, c.lost)], c.traps, c.events, c.broke_at],
            c.ruling and astuple(c.ruling),
        ]

    def task(result: TaskResult) -> list[object]:
        run = result.run
        return [
            [result.name, result.faults, run.stop_reason, run.was_interrupted, run.steps_skipped],
            [[*map(call, run.calls)], run.unsent and call(run.unsent)],
            run.checkpoint and run.checkpoint.to_json(),
        ]

    tasks = [*map(task, evaluation.results)]
    items = [
        [item.key, without_filler(item.content)[:LONGEST_TEXT], item.kind, item.provenance]
        for item in numbers
    ]
    return {"tasks": tasks, "items": items}


def _among(value: Any, known: Collection[str]) -> Any:
    if value not in known:
        raise ValueError(value)
    return value


def _amount(value: Any) -> Any:
    if type(value) not in (int, float) or not 0 <= value < 10**12:
        raise ValueError(value)
    return value


def _whole(value: Any) -> int:
    return int(_amount(value))


def _decision(item: ContextItem, data: Any) -> Decision:
    status, cost, cause, left, detail = data
    status, cause = _among(status, get_args(Status)), _among(cause, REASONS)
    return Decision(item.key, status, _whole(cost), cause, _whole(left), str(detail))


def _loss(data: Any) -> Loss:
    fact, needed_at, lost_at, cause, key = data
    cause = _among(cause, (*REASONS, *CAUSES))
    return Loss(str(fact), _whole(needed_at), _whole(lost_at), cause, str(key))


def _ruling(data: Any) -> Ruling:
    action, budget, share, delay = data
    budget = _among(budget, ("", "session", "task", "agent"))
    return Ruling(_among(action, get_args(Action)), budget, _amount(share), _whole(delay))


def _call(data: Any, table: list[ContextItem]) -> Call:
    (step, at, tokens, cached, cost, removed), (agent, sent, offered, decided), facts, ruling = data
    needs, lost, traps, events, broke_at = facts
    items, candidates = (tuple(table[n] for n in each) for each in (sent, offered))
    if not {item.key for item in items} <= {item.key for item in candidates}:
        raise ValueError("an item is in the window without a decision")
    return Call(
        _whole(step),
        str(agent),
        _amount(at),
        items,
        candidates,
        tuple(_decision(*pair) for pair in zip(candidates, decided, strict=True)),
        _whole(tokens),
        _whole(cached),
        _amount(cost),
        needs=tuple(map(str, needs)),
        lost=tuple(map(_loss, lost)),
        traps=tuple(map(str, traps)),
        events=tuple(_among(event, EVENTS) for event in events),
        broke_at=None if broke_at is None else range(len(items))[broke_at],
        ruling=_ruling(ruling) if ruling else None,
        removed_earlier=_whole(removed),
    )


def _task(data: Any, table: list[ContextItem]) -> TaskResult:
    (name, faults, stop, was_interrupted, skipped), (calls, unsent), checkpoint = data
    run = Run(
        tuple(_call(each, table) for each in calls),
        _among(stop, get_args(StopReason)),
        _call(unsent, table) if unsent else None,
        Checkpoint.from_json(checkpoint) if checkpoint else None,
        bool(was_interrupted),
        _whole(skipped),
    )
    if not (run.calls or run.unsent):
        raise ValueError("a run has no call")
    return TaskResult(str(name), run, tuple(_among(fault, FAULTS) for fault in faults))


def read_recording(data: Mapping[str, Any], tasks: int) -> Evaluation | None:
    """Gives None for anything but a whole recording of this many tasks."""
    try:
        table = [
            ContextItem(key, text, kind, 0, provenance=provenance)
            for key, text, kind, provenance in data["items"]
        ]
        results = tuple(_task(each, table) for each in data["tasks"])
    except (LookupError, TypeError, ValueError):
        return None
    return Evaluation(results) if len(results) == tasks else None
