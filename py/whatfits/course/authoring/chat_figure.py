"""What a figure of recorded chats shows: one or two calls, under a timeline or a switch."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from markupsafe import Markup

from whatfits.course.recording.chats import PlayedChat
from whatfits.lab.agent.calls import CallView, gist, marked
from whatfits.lab.shared.strings import Strings
from whatfits.model.catalogue import GRANITE
from whatfits.shop.comparing import parting


class CallPanel(NamedTuple):
    name: str
    chat: PlayedChat
    call: CallView | None
    """None once this chat has no more calls."""


class ChatFigure:
    gist, marked, model = staticmethod(gist), staticmethod(marked), GRANITE.name

    def __init__(
        self,
        table: Mapping[str, Any],
        chats: Mapping[str, PlayedChat],
        labels: Mapping[str, Markup],
        t: Strings,
    ) -> None:
        self.chats, self.labels, self.t = chats, labels, t
        self.shows, self._calls = table.get("shows", ()), table.get("calls", ())
        self.has_switch = table.get("touch", "call" if len(chats) == 1 else "chat") == "chat"
        self.boxes = [*table.get("boxes", ())]
        self._readings = readings = [each.reading for each in chats.values()]
        self.count = max(len(each.calls) for each in readings)
        is_pair = len(readings) == 2 and not self.has_switch
        self.parting = parting(readings[0].run, readings[1].run) if is_pair else None
        self._wrong = sorted({n for each in readings for n in each.wrong_calls})

    @property
    def opening(self) -> int:
        """The moment that is in view at first."""
        if self.has_switch:
            return 0
        parts = () if self.parting is None else (self.parting,)
        return self._picked(self.count, *parts, *self._wrong)[0]

    @property
    def reworded(self) -> set[str]:
        """The tools whose descriptions these chats change."""
        tables = (each.plan.table for each in self.chats.values())
        return {name for table in tables for name in table.get("descriptions", ())}

    @property
    def looks(self) -> list[str]:
        wrong = self._wrong if self.parting is None else [self.parting]
        return ["wrong" if n in wrong else "" for n in range(self.count)]

    def _picked(self, count: int, *notable: int) -> list[int]:
        """Of `count` calls, those that lesson.toml names, or else a notable one, or the last."""
        named = [n - 1 if n > 0 else count + n for n in self._calls]  # From 1, or back from -1.
        numbers = named or notable[:1] or [count - 1]
        return [*dict.fromkeys(max(0, min(n, count - 1)) for n in numbers)]

    @property
    def moments(self) -> list[list[CallPanel]]:
        if not self.has_switch:
            return [
                [
                    CallPanel(name, chat, chat.reading.at(n) if n < chat.calls else None)
                    for name, chat in self.chats.items()
                ]
                for n in range(self.count)
            ]
        failing = [each.at(each.wrong_calls[0]) for each in self._readings if each.wrong_calls]
        moments = []
        for name, chat in self.chats.items():
            # A chat that goes right is shown at the place at which another goes wrong.
            alike = (chat.reading.call_at(*each.place) for each in failing)
            notable = [*chat.reading.wrong_calls, *alike]
            if self.boxes:  # This is the first call that they change.
                notable = [chat.reading.call_at(len(chat.answers) - 1, 0)]
            numbers = self._picked(chat.calls, *notable)
            moments.append([CallPanel(name, chat, chat.reading.at(n)) for n in numbers])
        return moments

    @staticmethod
    def marks_in(panels: list[CallPanel]) -> set[str]:
        """What either call needed is marked in both."""
        return {mark for each in panels if each.call for mark in each.call.marks}
