"""A scenario: the items, the window, the packer's settings and the facts that an answer needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

from whatfits.core.builder import Strategy
from whatfits.core.counters import Counter, count_by_script, count_chars, count_words
from whatfits.core.items import ContextItem
from whatfits.core.ordering import PromptOrder
from whatfits.lab.fields import (
    Choice,
    Field,
    Flag,
    Name,
    Names,
    Text,
    Whole,
    check_names,
    read_object,
)
from whatfits.lab.strings import InputError, excerpt

MAX_ITEMS = 10_000
MAX_WINDOW = 10_000_000

COUNTERS: Mapping[str, Counter] = {
    "words": count_words,
    "chars": count_chars,
    "script": count_by_script,
}

SETTINGS: Mapping[str, Field] = {
    "window": Whole(1, MAX_WINDOW),
    "reserve": Whole(0, MAX_WINDOW),
    "counter": Choice(tuple(COUNTERS)),
    "strategy": Choice(get_args(Strategy)),
    "count_wrappers": Flag(),
    "order": Choice(get_args(PromptOrder)),
    "needs": Names(),
    "traps": Names(),
}

ITEM_FIELDS: Mapping[str, Field] = {
    "key": Name(),
    "content": Text(),
    "kind": Name(),
    "priority": Whole(0, 1_000_000),
    "required": Flag(),
    "provenance": Name(),
}


@dataclass(frozen=True)
class Scenario:
    window: int
    items: tuple[ContextItem, ...]
    reserve: int = 0
    counter: str = "chars"
    strategy: Strategy = "skip"
    count_wrappers: bool = False
    order: PromptOrder = "input"
    needs: tuple[str, ...] = ()
    """Facts that a right answer depends on."""
    traps: tuple[str, ...] = ()
    """Facts that would mislead it."""

    def __post_init__(self) -> None:
        if self.reserve >= self.window:
            raise InputError("no_room", reserve=self.reserve, window=self.window)
        check_item_count(len(self.items))
        keys = set()
        for item in self.items:
            if item.key in keys:
                raise InputError("duplicate_key", key=excerpt(item.key))
            keys.add(item.key)


def check_item_count(count: int) -> None:
    if count > MAX_ITEMS:
        raise InputError("too_many_items", most=MAX_ITEMS)


def vary(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """Apply changes such as `{"window": 15, "items": {"spec": {"priority": 5}}}`."""
    settings = dict(changes)
    edits = settings.pop("items", {})
    if not isinstance(edits, dict):
        raise InputError("not_an_object", where="items")
    check_names(edits, [item.key for item in scenario.items])
    items = tuple(
        replace(item, **read_object(edits.get(item.key, {}), ITEM_FIELDS))
        for item in scenario.items
    )
    return replace(scenario, items=items, **read_object(settings, SETTINGS))
