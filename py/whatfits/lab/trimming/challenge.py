"""A goal for a request and its run, to reach with the controls alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from whatfits.inputs.fields import check_names
from whatfits.lab.shared.kind import Goal
from whatfits.lab.shared.prices import money
from whatfits.lab.trimming.outcome import TrimOutcome
from whatfits.lab.trimming.scenario import SETTINGS, TrimScenario


@dataclass(frozen=True)
class TrimChallenge:
    """Besides these goals, the request must break no rule."""

    may_change: Sequence[str]
    start: Mapping[str, Any] = field(default_factory=dict)
    keeps_images: bool = False
    beats_uncut: bool = False

    def check(self, start: TrimScenario) -> None:
        check_names(self.may_change, SETTINGS)

    def forbidden_changes(self, start: TrimScenario, now: TrimScenario) -> Iterator[str]:
        for name in ("history", *SETTINGS):
            if name not in self.may_change and getattr(start, name) != getattr(now, name):
                yield name

    def goals(self, start: TrimScenario, outcome: TrimOutcome) -> list[Goal]:
        goals = [Goal("accepted", "", outcome.is_accepted)]
        if self.keeps_images:
            goals.append(Goal("keeps_images", "", outcome.has_its_images))
        if self.beats_uncut:
            uncut, own = outcome.bills["uncut"].dollars, outcome.bill
            goals.append(Goal("beats_uncut", money(uncut), bool(own and own.dollars < uncut)))
        if changed := next(self.forbidden_changes(start, outcome.scenario), None):
            goals.append(Goal("unchanged", changed, False))
        return goals
