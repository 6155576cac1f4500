"""Answers the question after a wrong answer: when did that fact leave, and what removed it?"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whatfits.core.items import ContextItem
from whatfits.core.replay.results import Loss
from whatfits.core.text.facts import items_with_fact

CAUSES = (
    "put_back",  # It was fetched for one call only.
    "not_fetched",
    "not_reported",  # A sub-agent saw it.
    "other_window",  # The parent has it, and this sub-agent does not.
    "interrupted",
    "never_seen",
)
"""The ways to lose a fact that are no decision about a candidate."""


class _Entry(NamedTuple):
    item: ContextItem
    step: int
    cause: str
    was_out: bool


def _words(text: str) -> set[str]:
    """An item can state a fact only if it has all of the fact's words."""
    distinct = " ".join(set(text.casefold().split()))  # Far less for the pattern to read.
    return set(re.findall(r"[a-z0-9]+|\S", distinct))


class Ledger:
    """A record of everything that left a window."""

    def __init__(self, documents: Sequence[ContextItem]) -> None:
        self.fetchable = list(documents)
        self._entries: list[_Entry] = []
        # So that a long run is not read again for each loss: the entries that have each word,
        # and how far each fact has been searched for.
        self._with_word: dict[str, list[int]] = defaultdict(list)
        self._indexed = 0
        self._found: dict[str, tuple[int, _Entry | None]] = {}

    def record(
        self, items: Iterable[ContextItem], step: int, cause: str, *, was_out: bool = False
    ) -> None:
        """`was_out`: they were not in the window, so their facts may have been lost earlier."""
        self._entries += [_Entry(item, step, cause, was_out) for item in items]

    def explain(self, fact: str, step: int, parents: Sequence[ContextItem] = ()) -> Loss:
        if holders := items_with_fact(fact, parents):
            return Loss(fact, step, step, "other_window", holders[-1].key)
        if entry := self._last_to_leave(fact):
            return Loss(fact, step, entry.step, entry.cause, entry.item.key)
        if holders := items_with_fact(fact, self.fetchable):
            return Loss(fact, step, step, "not_fetched", holders[0].key)
        return Loss(fact, step, step, "never_seen")

    def _last_to_leave(self, fact: str) -> _Entry | None:
        """The last copy is the one that counts: a summary may have carried it for a while."""
        for n in range(self._indexed, len(self._entries)):
            for word in _words(self._entries[n].item.content):
                self._with_word[word].append(n)
        self._indexed = len(self._entries)

        searched, found = self._found.get(fact, (0, None))
        places = min((self._with_word[word] for word in _words(fact)), key=len)
        later: list[_Entry] = []
        for n in reversed(places[bisect_left(places, searched) :]):
            if (entry := self._entries[n]).was_out:
                later.append(entry)
            elif items_with_fact(fact, [entry.item]):
                found = entry
                break
        # One that was out already is to blame only if it could have carried the fact on.
        for entry in reversed(later):
            if (found is None or found.step == entry.step) and items_with_fact(fact, [entry.item]):
                found = entry
        self._found[fact] = self._indexed, found
        return found
