"""A stage's own pages: the article, its slides and its embeds."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.lesson import Lesson, Outline
from whatfits.course.authoring.lessons import read_lesson
from whatfits.course.site.agent_config import StageChats, rerun_config
from whatfits.course.site.pages import Edition, Made, Pages
from whatfits.course.site.presenting import slides_of


class LessonSource(NamedTuple):
    slug: str
    folder: Path
    language: str
    host: Host
    fingerprint: str
    """Of the folder's files. With it, a job's arguments change whenever the lesson does."""


@cache
def lesson_from(source: LessonSource) -> Lesson:
    """A build needs each lesson twice: for its outline, and later for its pages."""
    return read_lesson(source.slug, source.folder, source.language, source.host)


def outline_of(source: LessonSource) -> tuple[Outline, StageChats]:
    lesson = lesson_from(source)
    return lesson.outline, StageChats.of(lesson)


def stage_pages(edition: Edition, source: LessonSource) -> Made:
    lesson, pages = lesson_from(source), Pages(edition, edition.stages)
    number = [*edition.course.folders].index(lesson.slug) + 1
    widget = pages.drawn(lesson.widget, is_drawn_ahead=True)
    figures = {
        name: pages.drawn(each.config, is_drawn_ahead=True, beside=widget["config"])
        for name, each in lesson.figures.items()
    }
    pages.made.files.update({name: file.read_bytes() for name, file in lesson.pictures.items()})
    address, embed = f"lessons/{lesson.slug}/", f"embed/{lesson.slug}/"
    values = {"lesson": lesson, "number": number, "widget": widget, "full": address}
    whole = values | {"figures": figures}
    if "exercise" in lesson.runs:
        whole["rerun"] = rerun_config(lesson)
    pages.add(address, "lesson", locks=lesson.kind.locks, **whole)
    pages.add(embed, "embed/stage", **whole)
    pages.add(f"present/{lesson.slug}/", "present", slides=slides_of(lesson), **whole)
    for part in ("widget", "exercise"):
        pages.add(f"{embed}{part}/", f"embed/{part}", **values)
    for name, drawn in figures.items():
        pages.add(f"{embed}figure/{name}/", "embed/figure", figures={name: drawn}, **values)
    for name in lesson.runs.keys() - {"exercise"}:
        pages.add(f"{embed}figure/{name}/", "embed/runs", name=name, lesson=lesson, full=address)
    return pages.made
