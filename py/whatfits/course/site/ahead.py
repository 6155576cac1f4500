"""Draw a widget's own states at build time, so that its page can show them before Python arrives.

client/widget/ahead.ts only looks them up. Each is what the widget itself replied to that event.
"""

import gzip
import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import count, permutations
from typing import Any

from whatfits import __version__
from whatfits.course.resources import asset_manifest, load_strings, site_templates
from whatfits.lab.kinds import open_widget
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.counting import ENCODINGS
from whatfits.lab.shared.messages import Event
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.widget import Widget, update

FEW_STOPS = 24
"""A slider that is too long to draw at every position gets at most this many."""
MOST_RANKED = 8


def stops(first: int, end: int, now: int, most: int) -> list[int]:
    """Every position if there are few enough, and otherwise round ones. `now` is always one."""
    if end - first < most:
        return sorted({*range(first, end + 1), now})
    most = min(most, FEW_STOPS)
    steps = (n * 10**power for power in count() for n in (1, 2, 5))
    step = next(each for each in steps if end - first <= most * each)
    return sorted({*(n for n in range(step, end + 1, step) if n >= first), first, end, now})


def needs_a_download(widget: Widget) -> bool:
    """Whether it counts with a real tokenizer, which a page fetches and a build must not."""
    return getattr(widget.scenario, "counter", "") in ENCODINGS or widget.state.tab == "counters"


def _slider(widget: Widget) -> tuple[str, str, int, list[int]] | None:
    """Its action, its name, where it stands, and the positions to draw."""
    state, view = widget.state, widget.view
    figure, most = state.config.figure, state.kind.stops_ahead
    name = figure.touch if figure else "window"
    if name == "call":
        now, calls = vars(view)["number"], len(vars(view)["outcome"].frames)
        return "seek", name, now, stops(1, calls, now, 150)
    if name == "window":
        first, end = view.slider_start, view.slider_end
    elif figure and figure.range:
        first, end = figure.range
    else:
        return None
    now = getattr(widget.scenario, name) or first
    return "slide", name, now, stops(first, end, now, most)


def _buttons(config: WidgetConfig, widget: Widget) -> Iterator[Event]:
    """The events that lead to the same screen, whatever came before."""
    if config.challenge:
        yield {"action": "challenge"}
    for number in range(len(config.figure.steps) if config.figure else 0):
        yield {"action": "step", "value": number}
    if config.figure and [("curve" in each.shows) for each in config.figure.steps] == [True]:
        widget.handle()
        curve = getattr(widget.view, "curve", None)
        for place in curve.percents if curve else ():
            yield {"action": "place", "value": place}


def _first_moves(config: WidgetConfig, widget: Widget) -> Iterator[Event]:
    if config.figure and config.figure.touch == "priorities" and "rank" in widget.events:
        for row, other in permutations(widget.state.editor.current.rows[:MOST_RANKED], 2):
            yield {"action": "rank", "row": row, "value": other}


def _name_of(event: Event) -> str:
    return " ".join(str(event.get(key, "")) for key in ("action", "row", "value"))


class _Drawings:
    def __init__(self, config: WidgetConfig, t: Strings) -> None:
        self._config, self._t = config, t
        self.lines: dict[str, int] = {}
        """Most of a drawing is as in the last one, so each is a list of numbers of these."""

    def _after(self, widget: Widget, events: list[Event]) -> dict[str, object]:
        reply = widget.handle(events)
        while reply["again"] or reply.get("tick"):
            reply = widget.handle([{"action": "tick"}] if reply.get("tick") else [])
        numbers = [self.lines.setdefault(each, len(self.lines)) for each in widget.html.split("\n")]
        return {"lines": numbers, "announce": reply["announce"]}

    def screen(self, events: list[Event], *, with_slider: bool = False) -> dict[str, Any] | None:
        """It is None where the page must wait for Python and a tokenizer."""
        widget = open_widget(self._config, self._t, site_templates())
        for event in events:
            update(widget.state, event, widget.events)
        if needs_a_download(widget):
            return None
        screen: dict[str, Any] = {"drawing": self._after(widget, []), "stops": {}}
        if with_slider and (slider := _slider(widget)):
            action, screen["slider"], screen["at"], positions = slider
            for at in positions:
                event = {"action": action, "name": slider[1], "value": at, "gesture": 0}
                screen["stops"][at] = self._after(widget, [event])
        return screen


def file_ahead(config: WidgetConfig, t: Strings) -> str:
    """Named by all that goes into it, since a server draws it only when it is asked for."""
    inputs = json.dumps([__version__, asset_manifest(), asdict(config), t.messages])
    return f"assets/ahead-{config.id}-{hashlib.sha256(inputs.encode()).hexdigest()[:10]}.bin"


def drawn_ahead(config: WidgetConfig, language: str) -> bytes:
    t = load_strings(language)
    drawings, widget = _Drawings(config, t), open_widget(config, t, site_templates())
    drawn = {
        "start": drawings.screen([], with_slider=True),
        "buttons": {_name_of(e): drawings.screen([e]) for e in _buttons(config, widget)},
        "firstMoves": {_name_of(e): drawings.screen([e]) for e in _first_moves(config, widget)},
        "lines": [*drawings.lines],
    }
    text = json.dumps(drawn, separators=(",", ":"), ensure_ascii=False)
    return gzip.compress(text.encode(), 6, mtime=0)
