"""Prove that a challenge can be solved, and that it takes some thought."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from whatfits.course.authoring.plan import Plan
from whatfits.course.authoring.switches import as_changes, switches
from whatfits.course.errors import CourseError, warn
from whatfits.course.resources import load_strings
from whatfits.inputs.errors import InputError
from whatfits.lab.shared.kind import Goal


def _unmet(plan: Plan, scenario: Any) -> list[Goal]:
    goals = plan.kind.challenge(**plan.goals).goals(plan.challenge[0], plan.kind.outcome(scenario))
    return [goal for goal in goals if not goal.is_met]


def _with_everything_on(plan: Plan) -> Iterator[Any]:
    """Every box ticked; and that with each list of two at its other value; and all flipped."""
    start = plan.challenge[0]
    pairs = [each for each in switches(plan, start) if len(each) == 2]
    ticked = [on for _, on in pairs if on.value is True]
    flipped = [each for pair in pairs for each in pair if not each.holds_in(start)]
    for settings in (ticked, [*flipped, *ticked], flipped):
        with suppress(InputError):  # The page would refuse it too.
            yield plan.kind.vary(start, as_changes(settings))


def challenge_problems(plan: Plan) -> Iterator[CourseError]:
    start, solved = plan.challenge
    if not _unmet(plan, start):
        problem = "the challenge is solved from the start. Change `start`, or ask for more."
        yield plan.file.error(problem, "challenge")
    elif not all(_unmet(plan, each) for each in _with_everything_on(plan)):
        problem = "the challenge is won by turning everything on. Offer a control that hurts."
        if plan.table["refuses_easy_challenge"]:
            yield plan.file.error(problem, "challenge", "may_change")
        else:
            warn(plan.file.error(problem, "challenge", "may_change"))
    for goal in _unmet(plan, solved):
        unmet = load_strings()(f"goal.{goal.name}", subject=goal.subject, n=goal.subject)
        problem = f"the solution misses the goal “{unmet}”. Change it, or `may_change`."
        yield plan.file.error(problem, "challenge", "solution")
    for number, changes in enumerate(plan.table["challenge"].get("wrong", ()), start=1):
        with plan.file.checking("challenge", "wrong"):
            wrong = plan.kind.vary(start, changes)
        if not _unmet(plan, wrong):
            problem = f"wrong solution {number} wins the challenge. Add a goal that it misses."
            yield plan.file.error(problem, "challenge", "wrong")
