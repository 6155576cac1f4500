"""Two different orders: who gets a place first, and who is read first."""

from collections.abc import Iterable, Sequence
from typing import Literal

from whatfits.core.items import ContextItem

PromptOrder = Literal["input", "selection", "kind"]

KINDS = (
    "instructions",
    "tools",
    "example",
    "format",
    "request",
    "state",
    "observation",
    "evidence",
    "memory",
    "history",
    "scratch",
)
"""The usual kinds, with those that change least between calls first. Any other name works too."""

_KIND_RANK = {kind: rank for rank, kind in enumerate(KINDS)}


def by_priority(items: Iterable[ContextItem]) -> list[ContextItem]:
    """Highest priority first. The key breaks ties, so the input order never matters."""
    return sorted(items, key=lambda item: (-item.priority, item.key))


def arrange(
    chosen: Sequence[ContextItem], candidates: Sequence[ContextItem], order: PromptOrder
) -> tuple[ContextItem, ...]:
    """Put `chosen`, which is in selection order, into prompt order."""
    if order == "selection":
        return tuple(chosen)
    by_key = {item.key: item for item in chosen}
    arranged = [by_key[item.key] for item in candidates if item.key in by_key]
    if order == "kind":
        arranged.sort(key=lambda item: _KIND_RANK.get(item.kind, len(KINDS)))
    return tuple(arranged)
