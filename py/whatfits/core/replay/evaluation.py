"""Play a fixed set of tasks through a policy, and measure it.

A task passes if its run finishes, every call has the facts that it needs and none of its traps,
and the five invariants hold. That inspects prompts. It does not say that a model would succeed.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from whatfits.core.replay.invariants import broken_invariants, stable_prefix
from whatfits.core.replay.player import Session
from whatfits.core.replay.policy import Policy
from whatfits.core.replay.results import Call, Run
from whatfits.core.replay.script import Script

_TOOL_KINDS = ("instructions", "tools", "example")


@dataclass(frozen=True)
class TaskResult:
    name: str
    run: Run
    faults: tuple[str, ...]
    """A stop reason, "lost", "trap", or the names of broken invariants."""

    @property
    def passed(self) -> bool:
        return not self.faults


@dataclass(frozen=True)
class Spread:
    p50: int
    p95: int


@dataclass
class SectionCount:
    """Items of one kind, summed over all calls. Truncated means dropped or shortened."""

    candidates: int = 0
    selected: int = 0
    truncated: int = 0


def spread(values: Iterable[int]) -> Spread:
    """By nearest rank, so each is a value that really occurred."""
    ordered = sorted(values) or [0]
    return Spread(*(ordered[math.ceil(share * len(ordered) / 100) - 1] for share in (50, 95)))


@dataclass(frozen=True)
class Evaluation:
    results: tuple[TaskResult, ...]

    @property
    def passed(self) -> int:
        return sum(result.passed for result in self.results)

    @property
    def tokens_per_call(self) -> Spread:
        return spread(call.tokens for run in self._runs for call in run.calls)

    @property
    def tokens_per_task(self) -> Spread:
        """A run that stopped early is cheap, so read this beside `passed`."""
        return spread(run.tokens for run in self._runs)

    @property
    def cached_share(self) -> float:
        return sum(run.cached for run in self._runs) / (sum(r.tokens for r in self._runs) or 1)

    @cached_property
    def sections(self) -> dict[str, SectionCount]:
        counts: dict[str, SectionCount] = defaultdict(SectionCount)
        for call in (call for run in self._runs for call in run.calls):
            for item, decision in zip(call.candidates, call.decisions, strict=True):
                count = counts[item.kind]
                count.candidates += 1
                count.selected += decision.status != "dropped"
                count.truncated += decision.status == "dropped" or decision.cause == "shortened"
            if call.removed_earlier:
                counts["history"].candidates += call.removed_earlier
                counts["history"].truncated += call.removed_earlier
        return dict(counts)

    @property
    def interrupted(self) -> int:
        return sum(run.was_interrupted for run in self._runs)

    @property
    def checkpoints_reused(self) -> int:
        return sum(run.steps_skipped > 0 for run in self._runs)

    @property
    def stop_reasons(self) -> dict[str, int]:
        return dict(Counter(run.stop_reason for run in self._runs))

    @property
    def _runs(self) -> list[Run]:
        return [result.run for result in self.results]


def _shows_a_disabled_tool(call: Call) -> bool:
    """By its text, since a packer that copies or joins items can lose their `tool` labels."""
    texts = [item.content for item in call.candidates if item.tool in call.disabled]
    own = [item.content for item in call.items if not item.tool and item.kind in _TOOL_KINDS]
    return any(text in shown for text in texts for shown in own)


def _faults(task: Script, run: Run, policy: Policy) -> list[str]:
    faults: list[str] = [] if run.stop_reason == "finished" else [run.stop_reason]
    if run.stop_reason == "overflow" and policy.build_context:
        faults.append("budget")  # The prompt that broke it was never sent, so is not in `calls`.
    for call in run.calls:
        faults += broken_invariants(
            call.items,
            spec=task.spec,
            observation=call.observation,
            disabled=call.disabled,
            budget=policy.budget.usable_input_tokens,
            counter=policy.counter,
        )
        if _shows_a_disabled_tool(call):
            faults.append("disabled_tool")
        if call.lost:
            faults.append("lost")
        if call.traps:
            faults.append("trap")
    return [*dict.fromkeys(faults)]


def _with_unstable_prefix(tasks: Sequence[Script], runs: Sequence[Run]) -> set[int]:
    """Calls with the same spec and the same tools on offer should start with the same bytes."""
    prefixes: dict[object, set[bytes]] = defaultdict(set)
    users: dict[object, set[int]] = defaultdict(set)
    for n, (task, run) in enumerate(zip(tasks, runs, strict=True)):
        for call in run.calls:
            tools = frozenset(item.content for item in call.candidates if item.tool)
            setting = task.spec, tools, call.disabled
            prefixes[setting].add(stable_prefix(call.items))
            users[setting].add(n)
    return {n for setting, seen in prefixes.items() if len(seen) > 1 for n in users[setting]}


def evaluate(tasks: Iterable[Script], policy: Policy) -> Evaluation:
    """The tasks run one after another in one session, so they share its cache and its budget."""
    if not (scripts := list(tasks)):
        raise ValueError("there are no tasks to evaluate")
    session = Session(policy)
    runs = [session.play(task) for task in scripts]
    unstable = _with_unstable_prefix(scripts, runs)
    results = []
    for n, (task, run) in enumerate(zip(scripts, runs, strict=True)):
        faults = _faults(task, run, policy)
        if n in unstable:
            faults.append("prefix")
        results.append(TaskResult(task.name, run, tuple(faults)))
    return Evaluation(tuple(results))
