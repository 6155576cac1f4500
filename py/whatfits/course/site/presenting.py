"""A stage as steps for a projector. Each has a few words, and a state of the widget."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby
from typing import NamedTuple

from markupsafe import Markup

from whatfits.course.authoring.lesson import Lesson
from whatfits.course.authoring.prose import Passage, as_sent

_BUTTON = re.compile('<button type="button"')


class Slide(NamedTuple):
    kind: str
    text: Markup
    event: Mapping[str, str] | None
    """What the widget is sent, unless it is out of view."""
    heading: Markup | None = None


def _trying(changes: str) -> dict[str, str]:
    return {"action": "try", "value": changes}


def _list(lines: Sequence[Markup]) -> Markup:
    return Markup("<ul>{}</ul>").format(Markup().join(map(Markup("<li>{}</li>").format, lines)))


def _closing_list(passages: Sequence[Passage | str]) -> Iterator[Slide]:
    """A list straight under the last heading is what to remember."""
    runs = [[*run] for _, run in groupby(passages, lambda each: getattr(each, "place", ""))]
    texts = [[each for each in run if isinstance(each, Passage)] for run in runs]
    last = max((n for n, run in enumerate(texts) if run and run[0].place == "heading"), default=0)
    if (items := next(iter(texts[last + 1 :]), [])) and items[0].place == "item" and texts[last]:
        yield Slide("list", _list([each.text for each in items]), None, texts[last][-1].text)


def _with_links(text: Markup, first_slide: int) -> Markup:
    """Each button as a link to its own slide. Unlike a button, a link wraps with its sentence."""
    numbers = count(first_slide)
    html = _BUTTON.sub(lambda _: f'<a href="#{next(numbers)}"', str(text))
    return Markup("<p>{}</p>").format(Markup(html.replace("</button>", "</a>")))


def slides_of(lesson: Lesson) -> list[Slide]:
    """In the lesson's own order, so that nothing gives the prediction away."""
    heading, start, prediction = Markup(), _trying(as_sent({})), lesson.prediction
    slides = [Slide("title", lesson.summary, start)]
    for each in lesson.passages:
        if isinstance(each, Passage):
            heading = each.text if each.place == "heading" else heading
            text = _with_links(each.text, len(slides) + 1)
            slides += [Slide("state", text, _trying(changes), heading) for changes in each.tries]
        elif each == "predict":
            outcome = _trying(as_sent(prediction.shows))
            slides.append(Slide("vote", prediction.question, start))
            slides.append(Slide("reveal", prediction.explanation, outcome))
        elif each == "challenge":
            slides.append(Slide("challenge", lesson.challenge["task"], {"action": "challenge"}))
        elif each in ("study", "figure"):
            slides.append(Slide(each, Markup(), None, heading))
    slides += _closing_list(lesson.passages)
    if lesson.guide.discuss:
        slides.append(Slide("discuss", _list(lesson.guide.discuss), None))
    return slides
