"""A stage as slides for a projector."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from whatfits.course.authoring.lesson import Figure, Folded, Lesson, Section


class Slide(NamedTuple):
    kind: str
    text: Markup = Markup()
    heading: Markup = Markup()
    figure: str = ""


def _unfolded(sections: Sequence[Section]) -> Iterator[Section]:
    for each in sections:
        yield from _unfolded(each.sections) if isinstance(each, Folded) else [each]


def slides_of(lesson: Lesson) -> list[Slide]:
    """In the lesson's own order, so that nothing gives the prediction away."""
    slides = [Slide("title", lesson.summary)]
    for each in _unfolded(lesson.sections):
        if isinstance(each, Figure):
            slides.append(Slide("state", figure=each.name))
        elif each == "predict":
            slides.append(Slide("vote", lesson.prediction.question))
            slides.append(Slide("reveal", lesson.prediction.explanation))
        elif each == "challenge":
            slides.append(Slide("challenge", lesson.challenge["task"]))
    return slides
