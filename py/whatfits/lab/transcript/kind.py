"""How a lesson sets the transcript widget up: its request file, and its challenge."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from whatfits.inputs.fields import Flag, check_names, read_object
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.versions import open_versioned
from whatfits.lab.shared.kind import LOOKING, Goal, WidgetKind
from whatfits.lab.shared.prices import money
from whatfits.lab.shared.settings import by_group, settings_of
from whatfits.lab.transcript.outcome import TrimOutcome
from whatfits.lab.transcript.settings import Fitting
from whatfits.lab.transcript.stored_request import RequestField

FORMAT = "whatfits-request"
VERSION = 1
GROUPS = by_group(Fitting)
SETTINGS = {"window": settings_of(Fitting)["window"], **GROUPS["trimming"]}
"""The settings that a lesson has, and that its file holds."""


def load_request(source: bytes | str) -> Fitting:
    data = read_object(
        open_versioned(parse_file(source), FORMAT, VERSION),
        {**SETTINGS, "request": RequestField()},
        ("window", "request"),
    )
    history = data.pop("request")
    return Fitting(history=history, reserve=history.request["max_tokens"], counter="chars", **data)


def dump_request(scenario: Fitting) -> str:
    assert scenario.history
    head = {"format": FORMAT, "version": VERSION} | {n: getattr(scenario, n) for n in SETTINGS}
    return f'{json.dumps(head, indent=2)[:-2]},\n  "request": {scenario.history.stored}\n}}\n'


def _vary(scenario: Fitting, changes: Mapping[str, Any]) -> Fitting:
    settings = {name: value for name, value in changes.items() if name not in LOOKING}
    return replace(scenario, **read_object(settings, SETTINGS))


@dataclass(frozen=True)
class TrimChallenge:
    """Besides these goals, the request must break no rule."""

    may_change: Sequence[str]
    start: Mapping[str, Any] = field(default_factory=dict)
    keeps_images: bool = False
    beats_uncut: bool = False

    def check(self, start: Fitting) -> None:
        check_names(self.may_change, SETTINGS)

    def forbidden_changes(self, start: Fitting, now: Fitting) -> Iterator[str]:
        for name in ("history", *SETTINGS):
            if name not in self.may_change and getattr(start, name) != getattr(now, name):
                yield name

    def goals(self, start: Fitting, outcome: TrimOutcome) -> list[Goal]:
        goals = [Goal("accepted", "", outcome.is_accepted)]
        if self.keeps_images:
            goals.append(Goal("keeps_images", "", outcome.has_its_images))
        if self.beats_uncut:
            uncut, own = outcome.bills["uncut"].dollars, outcome.bill
            goals.append(Goal("beats_uncut", money(uncut), bool(own and own.dollars < uncut)))
        if changed := next(self.forbidden_changes(start, outcome.scenario), None):
            goals.append(Goal("unchanged", changed, False))
        return goals


KIND = WidgetKind(
    name="transcript",
    settings=SETTINGS,
    tabs=("json",),
    challenge_goals={"keeps_images": Flag(), "beats_uncut": Flag()},
    load=load_request,
    dump=dump_request,
    vary=_vary,
    outcome=TrimOutcome,
    challenge=TrimChallenge,
    parts=("bill",),
    lesson_defaults={"settings": ("trim", "pin_images", "pin_thinking"), "tabs": ("json",)},
)
