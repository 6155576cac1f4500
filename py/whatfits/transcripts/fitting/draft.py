"""The changes that one fit makes, and the marks that show them to the model."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from whatfits.core.counters import Counter
from whatfits.core.text.identifiers import weight
from whatfits.core.text.shorten import most_that_fit
from whatfits.transcripts.model import Entry, Part

SHORTENED = "[shortened]"
SHORTENED_TO = "[shortened: {}]"
DUPLICATE = "[duplicate removed]"
CARRIED = "[in removed text: {}]"


class Rewrite(NamedTuple):
    text: str
    cost: int
    cause: str
    identifiers: Sequence[str] = ()
    """Those that the new text still holds."""
    detail: str = ""


def mark(identifiers: Sequence[str]) -> str:
    return SHORTENED_TO.format(" ".join(identifiers)) if identifiers else SHORTENED


class Draft:
    def __init__(self, count: Counter) -> None:
        self.count = count
        self.rewrites: dict[Part, Rewrite] = {}
        self.dropped: set[Entry] = set()

    def cost(self, part: Part) -> int:
        return self.rewrites[part].cost if part in self.rewrites else part.cost

    def total(self, entries: Iterable[Entry]) -> int:
        rewrites, total = self.rewrites, 0
        for entry in entries:
            total += entry.cost
            for part in entry.parts:
                if part in rewrites:
                    total += rewrites[part].cost - part.cost
        return total

    def visible(self, part: Part) -> Sequence[str]:
        return self.rewrites[part].identifiers if part in self.rewrites else part.identifiers()

    def shrink(self, part: Part, rewrite: Rewrite) -> int:
        """Make the change if it saves anything, and say how much."""
        saving = self.cost(part) - rewrite.cost
        if saving <= 0:
            return 0
        self.rewrites[part] = rewrite
        return saving

    def listing(self, identifiers: Sequence[str], cause: str) -> Rewrite:
        text = mark(identifiers)
        return Rewrite(text, self.count(text), cause, identifiers)

    def most_that_fit(self, length: int, text_of: Callable[[int], str], room: int) -> int:
        """Roughly, since a long transcript has thousands of texts to cut."""
        return most_that_fit(length, lambda n: self.count(text_of(n)), room, roughly=True)

    def best_of(self, identifiers: Sequence[str], room: int) -> list[str]:
        """As many as a mark can list in `room`: the weightiest, from both ends inward."""
        last = len(identifiers) - 1
        ranked = sorted(range(last + 1), key=lambda n: (-weight(identifiers[n]), min(n, last - n)))

        def first(count: int) -> list[str]:
            return [identifiers[n] for n in sorted(ranked[:count])]

        return first(self.most_that_fit(min(last + 1, room), lambda n: mark(first(n)), room))
