"""The answers that a widget has or is waiting for, and what its answer panel shows of them."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from whatfits.lab.answers.asking import MOST_READ, Answer, Ask, continuation
from whatfits.lab.answers.question import WithQuestion
from whatfits.lab.answers.templates import DEFAULT_TEMPLATE

MOST_KEPT = 500


class Found(NamedTuple):
    source: Literal["recorded", "live", "none"] = "none"
    model: str = ""
    answer: Answer | None = None
    is_whole: bool = False
    is_busy: bool = False
    too_long: int = 0
    """If the prompt is too long for the model, its size in tokens."""


def _id(ask: Ask) -> str:
    return json.dumps([ask.key, ask.choices, ask.writes])


class KnownAnswers:
    """Looks answers up, and notes those that are missing. The page is asked for the first one."""

    def __init__(self, recorded: Mapping[str, Any], *, is_for_figure: bool = False) -> None:
        self._recorded, self._is_for_figure = recorded, is_for_figure
        self._live: dict[str, Found] = {}
        self.live_model = ""
        self._live_template = self._recorded_template = recorded.get("template", DEFAULT_TEMPLATE)
        self.is_halted = False
        self.missing: list[Ask] = []

    def switch_to(self, model: str, template: str = DEFAULT_TEMPLATE) -> None:
        """Forget the live answers. An empty name means that the tab has no model now."""
        self.live_model, self._live_template, self._live = model, template, {}

    def hear(self, message: Mapping[str, Any]) -> None:
        """Take the answer so far to the prompt that `id` names, which may no longer be in view."""
        if answer := message.get("answer"):
            found = Found("live", self.live_model, Answer(**answer), message["done"])
        else:
            found = Found(is_whole=True, too_long=message["too_long"])
        self._live[message["id"]] = found
        if len(self._live) > MOST_KEPT:
            del self._live[next(iter(self._live))]

    def recorded(self, ask: Ask) -> Found:
        stored = self._recorded.get("answers", {}).get(ask.in_template(self._recorded_template).key)
        if stored and (answer := Answer(**stored)).covers(ask):
            return Found("recorded", self._recorded["model"], answer, is_whole=True)
        return Found()

    def live(self, ask: Ask) -> Found:
        ask = ask.in_template(self._live_template)
        found = self._live.get(_id(ask), Found())
        if found.is_whole or not self.live_model:
            return found
        self.missing.append(ask)
        return found._replace(is_busy=not self.is_halted)

    def newest(self, ask: Ask) -> Found:
        """A recording stands in until the live answer begins.

        A figure keeps its recording, because its caption and the text speak of that answer.
        """
        if self._is_for_figure and (recorded := self.recorded(ask)).answer:
            return recorded
        live = self.live(ask)
        return (
            live
            if live.answer or live.too_long
            else self.recorded(ask)._replace(is_busy=live.is_busy)
        )

    def comparable(self, ask: Ask) -> Found:
        """Look up one of many answers that are compared, and so must come from one model."""
        recorded = self.recorded(ask)
        if recorded.answer and self.live_model in ("", recorded.model):
            return recorded
        return self.live(ask)

    def prompt_behind(self, ask: Ask, found: Found) -> str:
        """The exact prompt, in the chat template of the model whose answer is shown or awaited."""
        is_live = self.live_model and found.source != "recorded"
        return ask.in_template(self._live_template if is_live else self._recorded_template).prompt

    @property
    def request(self) -> dict[str, Any] | None:
        if self.is_halted or not self.missing:
            return None
        return self.missing[0].request(_id(self.missing[0]))


LONGEST_PROMPT = 10 * MOST_READ
"""A prompt of more characters than this is refused without counting its tokens."""


class Bar(NamedTuple):
    text: str
    is_right: bool
    probability: float | None


class Panel(NamedTuple):
    found: Found
    prompt: str
    opening: str
    bars: tuple[Bar, ...]
    obstacle: str
    """The name of a message that says why there can be no answer."""

    @property
    def right_answers(self) -> list[str]:
        return [bar.text for bar in self.bars if bar.is_right]

    @property
    def chance(self) -> float | None:
        """Of a right answer. One that only goes on from another is already part of that one."""
        right = self.right_answers
        chances = [
            bar.probability
            for bar in self.bars
            if bar.is_right and not any(_begins(bar.text, each) for each in {*right} - {bar.text})
        ]
        return None if not chances or None in chances else min(1, sum(filter(None, chances)))

    @property
    def verdict(self) -> str:
        """Whether the model began with a "right" or a "wrong" answer. Otherwise it is empty."""
        text = ((self.found.answer and self.found.answer.text) or "").lstrip().casefold()
        begun = [bar for bar in self.bars if _begins(text, bar.text.casefold())]
        if not (begun and self.found.is_whole):
            return ""
        return "right" if max(begun, key=lambda bar: len(bar.text)).is_right else "wrong"


def _begins(text: str, answer: str) -> bool:
    """The answer "48" does not begin "480"."""
    seam = text[len(answer) - 1 : len(answer) + 1]
    return text.startswith(answer) and not (len(seam) == 2 and seam.isascii() and seam.isalnum())


def probability_of(answer: str, asked: WithQuestion, found: Found) -> float | None:
    choice = continuation(asked.opening, answer)
    return found.answer.probabilities.get(choice) if found.answer else None


def panel_for(asked: WithQuestion, ask: Ask | None, known: KnownAnswers, why: str) -> Panel:
    """`why` names the message to show if there is no `ask`."""
    if ask and len(ask.prompt) > LONGEST_PROMPT:
        ask, why = None, "far_too_long"
    found = known.newest(ask) if ask else Found()
    bars = tuple(
        Bar(text, text in asked.right_answers, probability_of(text, asked, found))
        for text in asked.named_answers
    )
    obstacle = why if not ask else "too_long" if found.too_long else ""
    prompt = known.prompt_behind(ask, found) if ask else ""
    return Panel(found, prompt, asked.opening.rstrip(" "), bars, obstacle)


class Origin(NamedTuple):
    """Where a set of results comes from."""

    model: str
    source: str
    """A source of Found, or "mixed" where some results are recorded and some are live."""

    @classmethod
    def of(cls, results: Iterable[Found]) -> "Origin":
        sources = {each.source: each.model for each in results if each.answer}
        source = next(iter(sources), "none") if len(sources) < 2 else "mixed"
        return cls(next(iter(sources.values()), ""), source)
