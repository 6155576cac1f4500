"""What /review/ shows: every stage's recall questions, and then the broken runs."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from whatfits.course.authoring.lesson import BrokenRun, Outline, Quiz
from whatfits.lab.answers.known import Found, KnownAnswers

CAUSES_OFFERED = 4


class Recall(NamedTuple):
    lesson: Outline
    number: int
    quiz: Quiz


class BrokenCase(NamedTuple):
    lesson: Outline
    quiz: Quiz
    outcome: Any
    found: Found
    """The model's recorded answer, where there is one."""


def _scattered(text: str) -> int:
    return zlib.crc32(text.encode())


def mixed_recall(lessons: Sequence[Outline]) -> list[Recall]:
    """Out of the course's order, so that a question's neighbours are no hint."""
    every = [Recall(each, *pair) for each in lessons for pair in enumerate(each.recall)]
    return sorted(every, key=lambda each: _scattered(f"{each.number} {each.lesson.slug}"))


def _case(lesson: Outline, broken: BrokenRun, causes: dict[str, BrokenRun]) -> BrokenCase:
    slug = lesson.slug
    others = sorted(causes.keys() - {slug}, key=lambda other: _scattered(slug + other))
    offered = sorted(
        [slug, *others[: CAUSES_OFFERED - 1]], key=lambda each: _scattered(each + slug)
    )
    quiz = Quiz(broken.story, {each: causes[each].cause for each in offered}, slug, broken.why)
    outcome = lesson.kind.outcome(lesson.kind.vary(lesson.scenario, broken.changes))
    ask = outcome.scenario.has_question and outcome.ask
    found = KnownAnswers(lesson.widget.recorded).recorded(ask) if ask else Found()
    return BrokenCase(lesson, quiz, outcome, found)


def cases_of(lessons: Sequence[Outline]) -> list[BrokenCase]:
    """The wrong choices are the other runs' causes."""
    causes = {each.slug: each.broken for each in lessons if each.broken}
    cases = [_case(each, each.broken, causes) for each in lessons if each.broken]
    return sorted(cases, key=lambda case: _scattered(case.lesson.slug))
