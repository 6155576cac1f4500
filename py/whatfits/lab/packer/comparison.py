"""Every counter on the same texts, with each one's error against a real tokenizer."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from whatfits.core.counters import estimate_messages
from whatfits.core.items import ContextItem
from whatfits.lab.shared.counting import (
    COUNTER_NAMES,
    ENCODINGS,
    Piece,
    counter_named,
    loaded_tokenizers,
    pieces,
)

LONGEST_COMPARED = 2000


class Line(NamedTuple):
    key: str
    counts: dict[str, int]
    pieces: list[Piece]
    is_cut: bool


@lru_cache(maxsize=64)
def _measure(text: str, encoding: str) -> tuple[dict[str, int], list[Piece]]:
    counts = {name: counter_named(name)(text) for name in COUNTER_NAMES}
    return counts, list(pieces(text, loaded_tokenizers[encoding]))


class Comparison:
    names = COUNTER_NAMES
    longest = LONGEST_COMPARED

    def __init__(self, items: Sequence[ContextItem], counter: str) -> None:
        self.encoding = counter if counter in ENCODINGS else ENCODINGS[0]
        texts = [item.content[:LONGEST_COMPARED] for item in items]
        self.lines = [
            Line(item.key, *_measure(text, self.encoding), text != item.content)
            for item, text in zip(items, texts, strict=True)
        ]
        self.totals = {name: sum(line.counts[name] for line in self.lines) for name in self.names}
        self.totals["message"] = estimate_messages(texts)  # It rounds once, for a whole request.

    def error(self, counts: dict[str, int], name: str) -> int | None:
        """The counter's error in percent, or None where there is nothing to compare with."""
        exact = counts[self.encoding]
        return (
            round(100 * (counts[name] - exact) / exact) if exact and name != self.encoding else None
        )
