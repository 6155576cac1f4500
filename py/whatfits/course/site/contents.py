"""The course's table of contents: its parts, each stage's place in them, and its small picture."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from whatfits.course.authoring.lesson import Outline
from whatfits.course.resources import SITE, tomllib
from whatfits.course.site.thumbnails import Rectangle, thumbnail
from whatfits.lab.shared.strings import Strings


class CoursePart(NamedTuple):
    name: str
    """Empty for stages that belong to no part."""
    lessons: list[Outline]


class Contents:
    def __init__(self, slugs: Sequence[str], t: Strings) -> None:
        listed = tomllib.loads((SITE / "pages/index/parts.toml").read_text(encoding="utf-8"))
        self._slugs, self._t, self._names = slugs, t, list(listed)
        self._layouts = {slug: name for part in listed.values() for slug, name in part.items()}
        self._part_of: dict[str, str] = {}
        # A part's words are true only of the whole course, in its own order.
        if [slug for slug in self._slugs if slug in self._layouts] == list(self._layouts):
            for name, stages in listed.items():
                places = [self._slugs.index(slug) for slug in stages]
                # This takes in an instructor's stage that stands between two of the part's.
                self._part_of |= dict.fromkeys(self._slugs[places[0] : places[-1] + 1], name)

    def parts(self, lessons: Sequence[Outline]) -> list[CoursePart]:
        groups = groupby(lessons, lambda lesson: self._part_of.get(lesson.slug, ""))
        return [CoursePart(name, list(group)) for name, group in groups]

    def number_of(self, part: str) -> int:
        return self._names.index(part) + 1

    def eyebrow(self, lesson: Outline) -> str:
        """The line over a stage's title."""
        stage = {"number": self._slugs.index(lesson.slug) + 1, "minutes": lesson.minutes}
        if part := self._part_of.get(lesson.slug):
            title = self._t(f"part.{part}.title")
            return self._t("index.in_part", part=self.number_of(part), title=title, **stage)
        return self._t("index.in_course", count=len(self._slugs), **stage)

    def thumbnail(self, lesson: Outline) -> list[Rectangle]:
        return thumbnail(lesson, self._layouts.get(lesson.slug, ""))
