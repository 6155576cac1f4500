"""The answers that a widget has, recorded or live, and those that it is waiting for."""

import json
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from whatfits.lab.answers.asking import END, MOST_READ, MOST_WRITTEN, Answer, Ask

MOST_KEPT = 500


class Found(NamedTuple):
    source: Literal["recorded", "live", "none"] = "none"
    model: str = ""
    answer: Answer | None = None
    is_whole: bool = False
    is_busy: bool = False
    too_long: int = 0
    """The prompt's tokens, where the model cannot read so many."""


def _id(ask: Ask) -> str:
    return json.dumps([ask.key, ask.choices, ask.writes])


class KnownAnswers:
    """A lookup that finds too little notes what is missing. The page is asked for the first."""

    def __init__(self, recorded: Mapping[str, Any]) -> None:
        self._recorded = recorded
        self._live: dict[str, Found] = {}
        self.live_model = ""
        self.is_halted = False
        self.missing: list[Ask] = []

    def switch_to(self, model: str) -> None:
        """With no name, the tab has no model."""
        self.live_model, self._live = model, {}

    def hear(self, message: Mapping[str, Any]) -> None:
        """So far, for the prompt that `id` names. That may no longer be the one in view."""
        if answer := message.get("answer"):
            found = Found("live", self.live_model, Answer(**answer), message["done"])
        else:
            found = Found(is_whole=True, too_long=message["too_long"])
        self._live[message["id"]] = found
        if len(self._live) > MOST_KEPT:
            del self._live[next(iter(self._live))]

    def recorded(self, ask: Ask) -> Found:
        stored = self._recorded.get("answers", {}).get(ask.key)
        if stored and (answer := Answer(**stored)).covers(ask):
            return Found("recorded", self._recorded["model"], answer, is_whole=True)
        return Found()

    def live(self, ask: Ask) -> Found:
        found = self._live.get(_id(ask), Found())
        if found.is_whole or not self.live_model:
            return found
        self.missing.append(ask)
        return found._replace(is_busy=not self.is_halted)

    def newest(self, ask: Ask) -> Found:
        """A recording stands in until the live answer begins."""
        live = self.live(ask)
        return (
            live
            if live.answer or live.too_long
            else self.recorded(ask)._replace(is_busy=live.is_busy)
        )

    def comparable(self, ask: Ask) -> Found:
        """For one of many results, which must all come from the same model."""
        recorded = self.recorded(ask)
        if recorded.answer and self.live_model in ("", recorded.model):
            return recorded
        return self.live(ask)

    @property
    def request(self) -> dict[str, Any] | None:
        if self.is_halted or not self.missing:
            return None
        ask = self.missing[0]
        limits = {"mostRead": MOST_READ, "mostWritten": MOST_WRITTEN * ask.writes, "end": END}
        return {"id": _id(ask), "pieces": ask.pieces, "choices": ask.choices, **limits}
