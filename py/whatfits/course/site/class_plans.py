"""The plans in the instructor's guide. A course shows those whose stages it has."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from whatfits.course.assignment import Assignment
from whatfits.course.authoring.lesson import Outline
from whatfits.course.resources import SITE, tomllib
from whatfits.lab.shared.strings import Strings


class Period(NamedTuple):
    start: int
    minutes: int
    does: str
    lesson: Outline | None


class Class(NamedTuple):
    name: str
    parts: Sequence[Period]
    due: Sequence[str]
    homework: Sequence[Outline]

    def link(self, t: Strings, course: str) -> str:
        return Assignment(self.due, title=t(f"teach.class.{self.name}"), course=course).fragment


class ClassPlan(NamedTuple):
    name: str
    classes: Sequence[Class]


def _class(name: str, given: Mapping[str, Any], lessons: Mapping[str, Outline]) -> Class:
    starts = accumulate((minutes for minutes, *_ in given["parts"]), initial=0)
    parts = [
        Period(start, minutes, does, lessons[slug[0]] if slug else None)
        for start, (minutes, does, *slug) in zip(starts, given["parts"], strict=False)
    ]
    due = given["homework"]
    return Class(name, parts, due, [lessons[key] for key in due if "." not in key])


def plans_for(lessons: Sequence[Outline]) -> Iterator[ClassPlan]:
    plans = tomllib.loads((SITE / "pages" / "teach" / "plans.toml").read_text(encoding="utf-8"))
    by_key = {each.key: lesson for lesson in lessons for each in lesson.exercises}
    for name, classes in plans.items():
        parts = (part for each in classes.values() for part in each["parts"])
        keys = {slug for part in parts for slug in part[2:]}
        if keys.union(*(each["homework"] for each in classes.values())) <= by_key.keys():
            yield ClassPlan(name, [_class(n, each, by_key) for n, each in classes.items()])
