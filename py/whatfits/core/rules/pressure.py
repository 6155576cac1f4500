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
        free = self.budget - sum(room.cost(item) for item in members if item.required)
        leaving = _in_order_of_leaving(members, self.evict)
        # An item that could never fit goes first, so that no other is given up for it.
        for item in sorted(leaving, key=lambda item: room.cost(item) <= free):
            if excess <= 0:
                return
            excess -= room.cost(item)
            yield Verdict(item.key, "over_section", self.kind)


def _would_be_dropped(items: Sequence[ContextItem], room: Room) -> tuple[set[str], int]:
    """The keys of the items that the builder would drop, and the room that it would leave."""
    left = room.usable - sum(room.cost(item) for item in items if item.required)
    dropped: set[str] = set()
    for item in best_first(items):
        if room.cost(item) > left or (dropped and room.stops_at_misfit):
            dropped.add(item.key)
        else:
            left -= room.cost(item)
    return dropped, left


@dataclass(frozen=True)
@checked
class Degrade:
    """Give way in the order that loses least, and give up no more than is needed.

    Duplicates go first. Then weak evidence, down to the best `keep_evidence` items. Then every
    observation but the newest and a user's is compacted, oldest first. If that is not enough, what
    is left competes by priority as usual. Required items are never touched. Make it the last rule.
    """

    keep_evidence: Count = 1
    compact: Callable[[str], str] = keep_identifiers

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        excess = sum(map(room.cost, items)) - room.usable
        left = {item.key: item for item in items}
        concessions = self._concessions(items, room)
        made = []
        while excess > 0 and (concession := next(concessions, None)):
            made.append(concession)
            verdict, saving = concession
            excess -= saving
            item = left.pop(verdict.key)
            if verdict.content is not None:
                left[item.key] = replace(item, content=verdict.content)

        # Some of that may have made room for an item that is dropped all the same. Take back
        # what fits into the room that stays empty, starting with the greatest loss.
        dropped, spare = _would_be_dropped([*left.values()], room)
        for verdict, saving in reversed(made):
            if verdict.key in dropped:
                continue
            if saving <= spare:
                spare -= saving
            else:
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
            if normalise(item.content) == newest or item.provenance == "user":
                continue
            shorter = replace(item, content=self.compact(item.content))
            if (saving := room.cost(item) - room.cost(shorter)) > 0:
                yield Verdict(item.key, "shortened", content=shorter.content), saving
