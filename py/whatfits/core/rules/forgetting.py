"""Two reasons to leave a memory out. Each is right for some memories and wrong for others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whatfits.core.items import ContextItem
from whatfits.core.rules.verdicts import Room, Verdict


def _memories(items: Sequence[ContextItem]) -> list[ContextItem]:
    return [item for item in items if item.kind == "memory" and not item.required]


@dataclass(frozen=True)
class ForgetOld:
    now: int
    max_age: int

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        for item in _memories(items):
            if self.now - item.created_at > self.max_age:
                yield Verdict(item.key, "too_old", str(self.now - item.created_at))


@dataclass(frozen=True)
class ForgetUnsure:
    """A memory's priority is taken as how sure you are of it."""

    least: int

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        for item in _memories(items):
            if item.priority < self.least:
                yield Verdict(item.key, "unsure", str(item.priority))
