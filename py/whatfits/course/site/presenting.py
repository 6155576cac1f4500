"""A stage as slides for a projector: its figures with their captions, and the text they need."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from whatfits.course.authoring.lesson import Figure, Folded, Lesson, RunsFigure, Section
from whatfits.course.authoring.prose import Passage

MOST_ON_A_SLIDE = 420
"""In bytes of UTF-8, so that a Chinese character counts for the room that it takes."""


class Slide(NamedTuple):
    kind: str
    text: Markup = Markup()
    heading: Markup = Markup()
    figure: str = ""


def _main_line(sections: Sequence[Section]) -> Iterator[Section]:
    """The stage without what it keeps for going further."""
    for each in sections:
        if not isinstance(each, Folded):
            yield each
        elif each.name != "further":
            yield from _main_line(each.sections)


def _add_text(slides: list[Slide], passage: Passage, heading: Markup) -> None:
    last = slides[-1]
    joined = last.text + passage.html
    has_room = len(joined.striptags().encode()) <= MOST_ON_A_SLIDE
    if last.kind == "text" and last.heading == heading and has_room:
        slides[-1] = last._replace(text=joined)
    else:
        slides.append(Slide("text", passage.html, heading))


def _is_illustration(passage: Passage) -> bool:
    """Code or a picture, to which the paragraph before it points."""
    return passage.tag == "code" or passage.html.startswith("<p><img")


def _closing_list(sections: Sequence[Section]) -> list[Slide]:
    """A list straight under the last heading is what to remember."""
    passages = [each for each in sections if isinstance(each, Passage)]
    headed = [(each, under) for each, under in pairwise(passages) if each.tag == "h2"]
    return [Slide("list", under.html, h.html) for h, under in headed[-1:] if under.tag == "ul"]


def slides_of(lesson: Lesson) -> list[Slide]:
    """In the lesson's own order, so that nothing gives the prediction away.

    The class sees all the text up to the prediction. After it, they see the paragraphs that define
    a term in bold, and those whose figure has no caption of its own to explain it.
    """
    sections, heading = [*_main_line(lesson.sections)], Markup()
    slides = [Slide("title", lesson.summary)]
    predict, challenge = sections.index("predict"), sections.index("challenge")
    follows_shown: Section = ""
    for number, (each, following) in enumerate(pairwise([*sections, ""])):
        if isinstance(each, Passage) and each.tag in ("h2", "h3"):
            heading = each.html
        elif isinstance(each, Passage):
            is_defining = number < challenge and "<strong>" in each.html
            is_explaining = isinstance(following, Figure) and not following.has_own_caption
            is_shown = number < predict or is_defining or is_explaining
            if is_shown or (each is follows_shown and _is_illustration(each)):
                follows_shown = following
                _add_text(slides, each, heading)
        elif isinstance(each, Figure | RunsFigure):
            slides.append(Slide("state", figure=each.name))
        elif each == "predict":
            slides.append(Slide("vote", lesson.prediction.question))
            slides.append(Slide("reveal", lesson.prediction.explanation))
            slides.append(Slide("state", figure="predict"))
        elif each == "challenge":
            slides.append(Slide("challenge", lesson.challenge["task"]))
        elif each in ("study", "chart"):
            slides.append(Slide(str(each)))
    slides += _closing_list(sections)
    if lines := [Markup("<li>{}</li>").format(each) for each in lesson.guide.discuss]:
        slides.append(Slide("discuss", Markup("<ul>{}</ul>").format(Markup().join(lines))))
    return slides
