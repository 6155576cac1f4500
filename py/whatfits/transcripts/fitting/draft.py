"""The changes that one fit makes, and the marks that show them to the model."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from whatfits.core.counters import Counter
from whatfits.core.text.identifiers import weight
from whatfits.core.text.shorten import most_that_fit
from whatfits.transcripts.fitting.failures import find_failure
from whatfits.transcripts.fitting.key_facts import facts_of
from whatfits.transcripts.model import Entry, Part

DUPLICATE = "[duplicate removed]"
NO_IMAGE = "[image removed]"
NO_FILE = "[file of {} tokens removed]"
NO_THINKING = "[thinking removed]"


class Rewrite(NamedTuple):
    text: str
    """It is empty for a block that is taken out."""
    cost: int
    cause: str
    identifiers: Sequence[str] = ()
    """The ids that the new text still holds."""
    detail: str = ""
    is_partial: bool = False
    """Some of the text is left, so a later cut can take more."""


def mark(tokens: int, listed: Sequence[str] = (), note: str = "") -> str:
    """For example, `[shortened by 812 tokens: ORD-17 /a/b.log]`."""
    return f"[shortened by {tokens} tokens{note}{': ' if listed else ''}{' '.join(listed)}]"


def tokens_left_out(part: Part, shown: int) -> int:
    """How much of `part` is gone when `shown` of its characters are left."""
    gone = part.cost - part.cost * shown // max(1, len(part.text))
    return max(1, gone) + facts_of(part).tokens_gone_before


class Draft:
    def __init__(self, count: Counter, pins: Collection[int] = ()) -> None:
        self.count, self.pins = count, pins
        self.rewrites: dict[Part, Rewrite] = {}
        self.dropped: dict[Entry, str] = {}
        """Each message that is dropped, and the cause."""
        self.correction = 0
        """What to add to the messages' costs to get the size of the request."""
        self.inferred = 0
        """How much room was set aside for text that an earlier call had, and this one may lack."""
        self.signed_as_sent: set[Entry] = set()
        """The messages whose thinking was signed over the request as an earlier cut left it."""
        self.unlisted: list[str] = []
        """Ids of dropped rounds for which there was no room. A later cut may find some."""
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
        """The ids that the model can still read in `part`."""
        rewrite = self.rewrites.get(part)
        return rewrite.identifiers if rewrite else facts_of(part).identifiers

    def drop(self, entries: Iterable[Entry], cause: str) -> None:
        gone = dict.fromkeys(entries, cause)
        self.dropped |= gone
        self._unsearched += gone

    def used_identifiers(self, others: Iterable[Entry]) -> set[str]:
        """The ids that a user typed or a call used, in what is dropped or in `others`."""
        for entry in (*self._unsearched, *others):
            for part in entry.parts:
                if part.kind in ("user", "call"):
                    self._used.update(facts_of(part).identifiers)
        self._unsearched = []
        return self._used

    def shrink(self, part: Part, rewrite: Rewrite) -> int:
        """Make the change if it saves anything, and return the saving."""
        saving = self.cost(part) - rewrite.cost
        if saving <= 0:
            return 0
        self.rewrites[part] = rewrite
        return saving

    def has_thinking(self, entry: Entry) -> bool:
        return bool(entry.signed) and entry.signed[0] not in self.rewrites

    def remove_thinking(self, entries: Iterable[Entry]) -> bool:
        """Take signed thinking out as whole blocks, and return whether there was any."""
        signed = [e for e in entries if self.has_thinking(e) and e.index not in self.pins]
        for entry in signed:
            self.rewrites |= dict.fromkeys(entry.signed, Rewrite("", 0, "thinking"))
            last = entry.signed[-1]
            if len(entry.signed) == len(entry.parts) and last.wrap:  # A message may not be empty.
                self.rewrites[last] = Rewrite(NO_THINKING, self.count(NO_THINKING), "thinking")
        return bool(signed)

    def bare_mark(self, part: Part, cause: str) -> Rewrite:
        """The least that can stand for a text: a mark, and the line that tells of a failure."""
        if part.kind == "media":
            text = NO_FILE.format(part.cost) if part.text else NO_IMAGE
            return Rewrite(text, self.count(text), cause if part.is_upload else "image")
        facts = facts_of(part)
        failed = [each for each in facts.fields if find_failure(each)][:1]
        text = f"{mark(tokens_left_out(part, len(facts.failure)), failed)} {facts.failure}".rstrip()
        return Rewrite(text, self.count(text), cause)

    def summary(self, part: Part, identifiers: Sequence[str], cause: str) -> Rewrite:
        """A mark that lists a record's fields and `identifiers`, between the quoted lines."""
        if part.kind == "media":
            return self.bare_mark(part, cause)
        facts = facts_of(part)
        listed = [*facts.fields, *(each for each in identifiers if each not in facts.quoted)]
        tokens = tokens_left_out(part, len(facts.opening) + len(facts.failure))
        text = f"{facts.opening} {mark(tokens, listed)} {facts.failure}".strip()
        return Rewrite(text, self.count(text), cause, identifiers)

    def most_that_fit(self, length: int, text_of: Callable[[int], str], room: int) -> int:
        """The answer is rough, because a long transcript has thousands of texts to cut."""
        return most_that_fit(length, lambda n: self.count(text_of(n)), room, roughly=True)

    def best_of(self, identifiers: Sequence[str], room: int) -> list[str]:
        """As many ids as fit in `room`: names before amounts, and from both ends inward."""
        last = len(identifiers) - 1
        ranked = sorted(range(last + 1), key=lambda n: (-weight(identifiers[n]), min(n, last - n)))

        def first(count: int) -> list[str]:
            return [identifiers[n] for n in sorted(ranked[:count])]

        return first(self.most_that_fit(min(last + 1, room), lambda n: " ".join(first(n)), room))
