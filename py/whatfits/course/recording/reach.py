"""Every prompt that a lesson leads to."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

from whatfits.course.authoring.plan import Plan
from whatfits.course.authoring.switches import as_changes, switches
from whatfits.course.recording.variants import study_asks
from whatfits.inputs.errors import InputError
from whatfits.lab.answers.asking import Ask
from whatfits.lab.answers.timing import timed_asks
from whatfits.lab.packer.contest import rivals_asks
from whatfits.lab.packer.kind import KIND as PACKER
from whatfits.lab.packer.placing import Places
from whatfits.lab.packer.sweep import at_every_window
from whatfits.model.catalogue import LARGER, Pinned

MOST_ATTEMPTS = 256


def _attempts(plan: Plan, scenario: Any) -> Iterator[Any]:
    """Every way to set the boxes and lists that the challenge may change. Text has no end."""
    for settings in islice(product(*switches(plan, scenario)), MOST_ATTEMPTS):
        with suppress(InputError):  # The page would refuse it too.
            yield plan.kind.vary(scenario, as_changes(settings))


def _outcomes(plan: Plan) -> Iterator[Any]:
    named = [*map(plan.varied, plan.variations), *plan.challenge, plan.in_exercise]
    for scenario in dict.fromkeys(each for each in named if each.has_question):
        yield (outcome := plan.kind.outcome(scenario))
        if plan.kind is PACKER:
            yield from at_every_window(scenario)
        if plan.widget.get("positions"):
            places = Places(outcome)
            yield from (PACKER.outcome(places.moved_to(place)) for place in places.all)
    for figure in plan.figures.values():
        scenarios = [each for each in dict.fromkeys(figure.reachable()) if each.has_question]
        yield from map(figure.kind.outcome, scenarios)
        if scenarios and figure.touch == "window" and figure.kind is PACKER:
            yield from at_every_window(figure.start)
    for scenario in (each for each in plan.challenge if each.has_question):
        yield from map(plan.kind.outcome, _attempts(plan, scenario))


def timed(plan: Plan) -> tuple[Ask, ...]:
    """These must be run in order, on a model that remembers nothing."""
    return timed_asks() if plan.widget.get("timing") else ()


def _shown(plan: Plan) -> Iterator[Ask]:
    yield from filter(None, (outcome.ask for outcome in _outcomes(plan)))
    if "answers" in plan.widget.get("tabs", ()):
        yield from (ask for asks in rivals_asks().values() for ask in asks)
    yield from timed(plan)


def _merged(asks: Iterable[Ask], model: Pinned) -> dict[str, Ask]:
    by_key: dict[str, Ask] = {}
    for ask in (each.in_template(model.template) for each in asks):
        other = by_key.get(ask.key, ask)
        choices = tuple(dict.fromkeys(other.choices + ask.choices))
        by_key[ask.key] = replace(ask, choices=choices, writes=ask.writes or other.writes)
    return by_key


def wanted(plan: Plan, shown: Pinned) -> Mapping[Pinned, dict[str, Ask]]:
    """What the model that is shown and the larger one must have answered, by the prompt's key."""
    studied = [ask for asks in study_asks(plan).values() for ask in asks]
    return {shown: _merged([*_shown(plan), *studied], shown), LARGER: _merged(studied, LARGER)}
