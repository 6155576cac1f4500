"""Rules for when there is too much: a budget for each section, and an order of giving way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from whatfits.core.items import ContextItem
from whatfits.core.ordering import best_first
from whatfits.core.rules.pruning import Deduplicate
from whatfits.core.rules.verdicts import Room, Verdict
from whatfits.core.text.facts import normalise
from whatfits.core.text.identifiers import keep_identifiers
from whatfits.validation import Count, checked

Eviction = Literal["weakest", "oldest"]


def _in_order_of_leaving(items: Sequence[ContextItem], evict: Eviction) -> list[ContextItem]:
    weakest_first = best_first(items)[::-1]
    if evict == "oldest":
        return sorted(weakest_first, key=lambda item: item.created_at)
    return weakest_first


def _newest_observation(items: Sequence[ContextItem]) -> str:
    """Its normalised text. Of two of the same age, the one that would be chosen first."""
    observations = [item for item in items if item.kind == "observation"]
    observations.sort(key=lambda i: (-i.created_at, not i.required, -i.priority, i.key))
    return normalise(observations[0].content) if observations else ""


@dataclass(frozen=True)
@checked
class Section:
    """Hold one kind of item to a `budget` of its own, so that it cannot crowd out the others."""

    kind: str
    budget: Count
    evict: Eviction = "weakest"

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        members = [item for item in items if item.kind == self.kind]
        excess = sum(map(room.cost, members)) - self.budget
        for item in _in_order_of_leaving(members, self.evict):
            if excess <= 0:
                return
            excess -= room.cost(item)
            yield Verdict(item.key, "over_section", self.kind)


@dataclass(frozen=True)
@checked
class Degrade:
    """Give way in the order that loses least, and stop as soon as everything fits.

    Duplicates go first. Then weak evidence, down to the best `keep_evidence` items. Then every
    observation but the newest is compacted, oldest first. If that is not enough, what is left
    competes by priority as usual. Required items are never touched.
    """

    keep_evidence: Count = 1
    compact: Callable[[str], str] = keep_identifiers

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        excess = sum(map(room.cost, items)) - room.usable
        for verdict, saving in self._concessions(items, room):
            if excess <= 0:
                return
            excess -= saving
            yield verdict

    def _concessions(
        self, items: Sequence[ContextItem], room: Room
    ) -> Iterator[tuple[Verdict, int]]:
        left = {item.key: item for item in items}
        for verdict in Deduplicate()(items, room):
            yield verdict, room.cost(left.pop(verdict.key))

        def of_kind(kind: str, evict: Eviction) -> list[ContextItem]:
            return _in_order_of_leaving([i for i in left.values() if i.kind == kind], evict)

        evidence = of_kind("evidence", "weakest")
        for item in evidence[: max(0, len(evidence) - self.keep_evidence)]:
            yield Verdict(item.key, "weak_evidence"), room.cost(item)

        # Spared by its text, since deduplication may have kept an older copy in its place.
        newest = _newest_observation(items)
        for item in of_kind("observation", "oldest"):
            if normalise(item.content) == newest:
                continue
            shorter = replace(item, content=self.compact(item.content))
            if (saving := room.cost(item) - room.cost(shorter)) > 0:
                yield Verdict(item.key, "shortened", content=shorter.content), saving
