"""The changes that one fit makes, and the marks that show them to the model."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from whatfits.core.counters import Counter
from whatfits.core.text.identifiers import weight
from whatfits.core.text.shorten import most_that_fit
from whatfits.transcripts.fitting.gists import gist_of
from whatfits.transcripts.model import Entry, Part

SHORTENED = "[shortened]"
DUPLICATE = "[duplicate removed]"
NO_IMAGE = "[image removed]"
CARRIED = "[in removed text: {}]"


class Rewrite(NamedTuple):
    text: str
    """Empty for a block that is taken out."""
    cost: int
    cause: str
    identifiers: Sequence[str] = ()
    """Those that the new text still holds."""
    detail: str = ""
    is_partial: bool = False
    """Some of the text is left, so a later cut can take more."""


def mark(identifiers: Sequence[str], failure: str = "") -> str:
    listed = f"[shortened: {' '.join(identifiers)}]" if identifiers else SHORTENED
    return f"{listed} {failure}" if failure else listed


class Draft:
    def __init__(self, count: Counter) -> None:
        self.count = count
        self.rewrites: dict[Part, Rewrite] = {}
        self.dropped: dict[Entry, str] = {}
        """With the cause."""
        self._used: set[str] = set()
        self._unsearched: list[Entry] = []

    def cost(self, part: Part) -> int:
        return self.rewrites[part].cost if part in self.rewrites else part.cost

    def total(self, entries: Iterable[Entry]) -> int:
        rewrites, total = self.rewrites, 0
        for entry in entries:
            total += entry.cost
            for part in entry.parts if rewrites else ():
                if part in rewrites:
                    total += rewrites[part].cost - part.cost
        return total

    def visible(self, part: Part) -> Sequence[str]:
        rewrite = self.rewrites.get(part)
        return rewrite.identifiers if rewrite else gist_of(part).identifiers

    def drop(self, entries: Iterable[Entry], cause: str) -> None:
        gone = dict.fromkeys(entries, cause)
        self.dropped |= gone
        self._unsearched += gone

    def used_identifiers(self, others: Iterable[Entry]) -> set[str]:
        """Those that a user typed or a call used, in what is dropped or in `others`."""
        for entry in (*self._unsearched, *others):
            for part in entry.parts:
                if part.kind in ("user", "call"):
                    self._used.update(gist_of(part).identifiers)
        self._unsearched = []
        return self._used

    def shrink(self, part: Part, rewrite: Rewrite) -> int:
        """Make the change if it saves anything, and say how much."""
        saving = self.cost(part) - rewrite.cost
        if saving <= 0:
            return 0
        self.rewrites[part] = rewrite
        return saving

    def listing(self, part: Part, identifiers: Sequence[str], cause: str) -> Rewrite:
        """A mark in place of the whole text. A failure is quoted after it."""
        text = NO_IMAGE if part.kind == "media" else mark(identifiers, gist_of(part).failure)
        return Rewrite(text, self.count(text), "image" if text is NO_IMAGE else cause, identifiers)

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
