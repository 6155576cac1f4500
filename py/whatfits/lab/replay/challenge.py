"""A goal for a whole run, to reach with the controls alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from whatfits.inputs.fields import check_names
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.replay.scenario import SETTINGS, RunScenario
from whatfits.lab.shared.kind import Goal

CEILINGS = ("peak", "tokens", "cost", "calls")
FLOORS = ("cached_percent",)


@dataclass(frozen=True)
class RunChallenge:
    """Besides these bounds, a run must finish and lose nothing. Of several tasks, all must pass."""

    may_change: Sequence[str]
    start: Mapping[str, Any] = field(default_factory=dict)
    at_most: Mapping[str, int] = field(default_factory=dict)
    at_least: Mapping[str, int] = field(default_factory=dict)

    def check(self, start: RunScenario) -> None:
        check_names(self.may_change, SETTINGS)

    def forbidden_changes(self, start: RunScenario, now: RunScenario) -> Iterator[str]:
        for name in ("story", *SETTINGS):
            is_free = name in self.may_change or name == "against"
            if not is_free and getattr(start, name) != getattr(now, name):
                yield name

    def goals(self, start: RunScenario, outcome: RunOutcome) -> list[Goal]:
        # A run that stops early is cheap and loses nothing, and that must not count.
        is_finished = outcome.stop == "finished"
        if outcome.tasks > 1:
            goals = [Goal("tasks", outcome.tasks, outcome.passed == outcome.tasks)]
        else:
            is_whole = is_finished and not (outcome.lost or outcome.traps)
            first = "finished" if is_finished else "finish_first"
            goals = [Goal(first, "", is_finished), Goal("nothing_lost", "", is_whole)]
        for name, most in self.at_most.items():
            goals.append(Goal(name, most, is_finished and getattr(outcome, name) <= most))
        for name, least in self.at_least.items():
            goals.append(Goal(name, least, is_finished and getattr(outcome, name) >= least))
        if changed := next(self.forbidden_changes(start, outcome.scenario), None):
            goals.append(Goal("unchanged", changed, False))
        return goals
