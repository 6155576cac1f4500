"""Two different orders: who gets a place first, and who is read first."""

from collections.abc import Iterable, Sequence
from typing import Literal

from whatfits.core.items import ContextItem

PromptOrder = Literal["input", "selection", "kind", "edges", "best_last"]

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
    "reminder",
)
"""The usual kinds, with those that change least between calls first. Any other name works too."""


def best_first(items: Iterable[ContextItem]) -> list[ContextItem]:
    """The optional items, from the highest priority down.

    The key breaks ties, so the input order never decides who gets in.
    """
    # A sort leaves ties as they were, so the tie-breaker goes first.
    by_key = sorted((item for item in items if not item.required), key=lambda item: item.key)
    return sorted(by_key, key=lambda item: item.priority, reverse=True)


def in_prompt_order(
    chosen: Sequence[ContextItem], offered: Iterable[ContextItem], order: PromptOrder
) -> tuple[ContextItem, ...]:
    """`chosen` is in selection order, and `offered` in the order in which the items came."""
    if order in ("input", "kind"):
        keys = {item.key for item in chosen}
        chosen = [item for item in offered if item.key in keys]
    reminders = [item for item in chosen if item.kind == "reminder"]
    rest = [item for item in chosen if item.kind != "reminder"]
    if order == "kind":
        rest.sort(key=lambda item: KINDS.index(item.kind) if item.kind in KINDS else len(KINDS))
    elif order in ("edges", "best_last"):
        ranked = [item for item in rest if not item.required]
        front, back = (ranked[::2], ranked[1::2]) if order == "edges" else ([], ranked)
        rest = [*(item for item in rest if item.required), *front, *reversed(back)]
    return (*rest, *reminders)


# The same two orders by position in a list, which is how a lesson's checks ask for them.


def selection_order(items: Sequence[ContextItem]) -> tuple[list[int], list[int]]:
    """The positions of the required items, and those of the others, best first."""
    position = {id(item): n for n, item in enumerate(items)}
    required = [n for n, item in enumerate(items) if item.required]
    return required, [position[id(item)] for item in best_first(items)]


def arrange(
    items: Sequence[ContextItem], chosen: Sequence[int], order: PromptOrder
) -> tuple[ContextItem, ...]:
    return in_prompt_order([items[n] for n in chosen], [items[n] for n in sorted(chosen)], order)
