"""Draw a stage's own states at build time, so that its page can show them before Python arrives.

client/widget/ahead.ts only looks them up. Each is what the widget itself replied to that event.
"""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from whatfits import __version__
from whatfits.course.authoring.lesson import Lesson
from whatfits.course.authoring.prose import Passage, as_sent
from whatfits.course.resources import asset_manifest, site_templates
from whatfits.lab.kinds import open_widget
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.counting import ENCODINGS
from whatfits.lab.shared.messages import Event
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.widget import Widget

CHALLENGE = "challenge"


def stops(end: int, window: int, most: int) -> list[int]:
    """Every size if there are few enough, and otherwise round ones. `window` is always one."""
    if not most:
        return []
    step = next(s for power in count() for n in (1, 2, 5) if end <= most * (s := n * 10**power))
    return sorted({*range(step, end + 1, step), end, window})


def _openings(lesson: Lesson) -> Iterator[tuple[str, list[Event], Any]]:
    """Each screen's name, the events that lead to it, and its changes to the scenario."""
    yield "", [], {}
    tries = [sent for each in lesson.passages if isinstance(each, Passage) for sent in each.tries]
    for sent in dict.fromkeys([as_sent({}), as_sent(lesson.prediction.shows), *tries]):
        yield sent, [{"action": "try", "value": sent}], json.loads(sent)
    yield CHALLENGE, [{"action": "challenge"}], lesson.goals.start


def _needs_a_download(lesson: Lesson, changes: Any) -> bool:
    counter = getattr(lesson.kind.vary(lesson.scenario, changes), "counter", "")
    return counter in ENCODINGS or changes.get("tab", lesson.widget.tabs[0]) == "counters"


class _Drawings:
    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        """Most of a drawing is as in the last one, so each is a list of numbers of these."""

    def after(self, widget: Widget, events: Iterable[Event]) -> dict[str, object]:
        first = reply = widget.handle(events)
        while reply["again"]:
            reply = widget.handle()
        numbers = [self.lines.setdefault(each, len(self.lines)) for each in widget.html.split("\n")]
        return {"lines": numbers, "announce": reply["announce"], "reveal": first.get("reveal")}


def file_ahead(lesson: Lesson, config: WidgetConfig, t: Strings) -> str:
    """Named by all that goes into it, since a server draws it only when it is asked for."""
    names = [name for name, *_ in _openings(lesson)]
    inputs = json.dumps([__version__, asset_manifest(), vars(config), t.messages, names])
    return f"assets/ahead-{lesson.slug}-{hashlib.sha256(inputs.encode()).hexdigest()[:10]}.bin"


def drawn_ahead(lesson: Lesson, config: WidgetConfig, t: Strings) -> bytes:
    drawings, screens = _Drawings(), {}
    for name, events, changes in _openings(lesson):
        if _needs_a_download(lesson, changes):
            continue
        widget = open_widget(config, t, site_templates())
        drawing, window = drawings.after(widget, events), widget.scenario.window
        sizes = stops(widget.state.slider_end, window, lesson.kind.stops_ahead[bool(name)])
        slides: list[Event] = [
            {"action": "slide", "name": "window", "value": size, "gesture": 0} for size in sizes
        ]
        screens[name] = {
            "drawing": drawing,
            "window": window,
            "sizes": {each["value"]: drawings.after(widget, [each]) for each in slides},
            # As the widget has it: a prediction never replaces an edit, or a challenge.
            "takesPrediction": name != CHALLENGE,
        }
    text = json.dumps(
        {"lines": [*drawings.lines], "screens": screens}, separators=(",", ":"), ensure_ascii=False
    )
    return gzip.compress(text.encode(), 6, mtime=0)
