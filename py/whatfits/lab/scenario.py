"""A scenario: the items, the window, the packer's settings and the facts that an answer needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

from whatfits.core.access import Clearance, ForStep, WithoutTools
from whatfits.core.builder import Strategy
from whatfits.core.items import SENSITIVITIES, ContextItem
from whatfits.core.ordering import PromptOrder
from whatfits.core.pressure import Eviction
from whatfits.core.rules import Room, Rule
from whatfits.core.truncation import Truncation
from whatfits.lab.counting import COUNTER_NAMES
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

MAX_TIME = 10**12
_ANY_ROOM = Room(0, lambda _: 0)  # Access does not depend on size.

BASIC_SETTINGS: Mapping[str, Field] = {
    "window": Whole(1, MAX_WINDOW),
    "reserve": Whole(0, MAX_WINDOW),
    "counter": Choice(COUNTER_NAMES),
    "strategy": Choice(get_args(Strategy) + get_args(Truncation)),
    "count_wrappers": Flag(),
    "order": Choice(get_args(PromptOrder)),
    "needs": Names(),
    "traps": Names(),
    "reply": Name(2000, may_be_blank=True),
}
RULE_SETTINGS: Mapping[str, Field] = {
    "drop_superseded": Flag(),
    "drop_expired": Flag(),
    "now": Whole(0, MAX_TIME),
    "deduplicate": Flag(),
    "top_k": Whole(0, MAX_ITEMS, may_be_blank=True),
    "evidence_budget": Whole(0, MAX_WINDOW, may_be_blank=True),
    "evidence_evict": Choice(get_args(Eviction)),
    "observation_budget": Whole(0, MAX_WINDOW, may_be_blank=True),
    "observation_evict": Choice(get_args(Eviction)),
    "degrade": Flag(),
    "clearance": Choice(SENSITIVITIES),
    "step": Name(may_be_blank=True),
    "disabled_tools": Names(MAX_ITEMS),
}
SETTINGS: Mapping[str, Field] = {**BASIC_SETTINGS, **RULE_SETTINGS}

BASIC_ITEM_FIELDS: Mapping[str, Field] = {
    "key": Name(),
    "content": Text(),
    "kind": Name(),
    "priority": Whole(0, 1_000_000),
    "required": Flag(),
    "provenance": Name(),
}
RULE_ITEM_FIELDS: Mapping[str, Field] = {
    "created_at": Whole(0, MAX_TIME),
    "ttl": Whole(0, MAX_TIME, may_be_blank=True),
    "supersedes": Name(may_be_blank=True),
    "sensitivity": Choice(SENSITIVITIES),
    "tool": Name(may_be_blank=True),
    "steps": Names(),
}
ITEM_FIELDS: Mapping[str, Field] = {**BASIC_ITEM_FIELDS, **RULE_ITEM_FIELDS}


@dataclass(frozen=True)
class Scenario:
    window: int
    items: tuple[ContextItem, ...]
    reserve: int = 0
    counter: str = "chars"
    strategy: Strategy | Truncation = "skip"
    count_wrappers: bool = False
    order: PromptOrder = "input"
    needs: tuple[str, ...] = ()
    """Facts that a right answer depends on."""
    traps: tuple[str, ...] = ()
    """Facts that would mislead it."""
    reply: str = ""
    """A text the size of the reply, to show whether the window leaves room for it."""
    drop_superseded: bool = False
    drop_expired: bool = False
    now: int = 0
    deduplicate: bool = False
    top_k: int | None = None
    evidence_budget: int | None = None
    evidence_evict: Eviction = "weakest"
    observation_budget: int | None = None
    observation_evict: Eviction = "oldest"
    degrade: bool = False
    clearance: str = "secret"
    step: str = ""
    disabled_tools: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.reserve >= self.window:
            raise InputError("no_room", reserve=self.reserve, window=self.window)
        check_item_count(len(self.items))
        keys = set()
        for item in self.items:
            if item.key in keys:
                raise InputError("duplicate_key", key=excerpt(item.key))
            keys.add(item.key)
        for rule in self.access_rules:
            for verdict in rule([item for item in self.items if item.required], _ANY_ROOM):
                raise InputError(f"required_{verdict.cause}", key=excerpt(verdict.key))

    @property
    def access_rules(self) -> list[Rule]:
        rules: list[Rule] = [ForStep(self.step)] if self.step else []
        if self.disabled_tools:
            rules.append(WithoutTools(self.disabled_tools))
        if self.clearance != SENSITIVITIES[-1]:
            rules.append(Clearance(self.clearance))
        return rules


def check_item_count(count: int) -> None:
    if count > MAX_ITEMS:
        raise InputError("too_many_items", most=MAX_ITEMS)


def vary(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """Apply changes such as `{"window": 15, "items": {"spec": {"priority": 5}}}`.

    A lesson's variation may also name a `tab` or a `row` to bring into view. Those change nothing.
    """
    settings = {name: value for name, value in changes.items() if name not in ("tab", "row")}
    edits = settings.pop("items", {})
    if not isinstance(edits, dict):
        raise InputError("not_an_object", where="items")
    check_names(
        [*edits, *filter(None, [changes.get("row")])], [item.key for item in scenario.items]
    )
    items = tuple(
        replace(item, **read_object(edits.get(item.key, {}), ITEM_FIELDS))
        for item in scenario.items
    )
    return replace(scenario, items=items, **read_object(settings, SETTINGS))
