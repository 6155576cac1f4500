"""What the answer panel shows."""

from collections.abc import Iterable
from typing import NamedTuple

from whatfits.lab.answers.asking import MOST_READ, Ask, continuation
from whatfits.lab.answers.known import Found, KnownAnswers
from whatfits.lab.answers.question import WithQuestion

LONGEST_PROMPT = 10 * MOST_READ
"""Characters. A longer prompt is refused without counting its tokens."""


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


def probability_of(answer: str, asked: WithQuestion, found: Found) -> float | None:
    choice = continuation(asked.opening, answer)
    return found.answer.probabilities.get(choice) if found.answer else None


def panel_for(asked: WithQuestion, ask: Ask | None, known: KnownAnswers, why: str) -> Panel:
    """`why` says why there is no `ask`."""
    if ask and len(ask.prompt) > LONGEST_PROMPT:
        ask, why = None, "far_too_long"
    found = known.newest(ask) if ask else Found()
    bars = tuple(
        Bar(text, text in asked.right_answers, probability_of(text, asked, found))
        for text in asked.named_answers
    )
    obstacle = why if not ask else "too_long" if found.too_long else ""
    return Panel(found, ask.prompt if ask else "", asked.opening.rstrip(" "), bars, obstacle)


class Origin(NamedTuple):
    """Where a set of results comes from."""

    model: str
    source: str
    """Also "mixed", where some are recorded and some live."""

    @classmethod
    def of(cls, results: Iterable[Found]) -> "Origin":
        sources = {each.source: each.model for each in results if each.answer}
        source = next(iter(sources), "none") if len(sources) < 2 else "mixed"
        return cls(next(iter(sources.values()), ""), source)
