"""A scenario: the items, the window, the packer's settings and the facts that an answer needs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast, get_args

from whatfits.core.builder import Strategy
from whatfits.core.items import SENSITIVITIES, ContextItem
from whatfits.core.ordering import PromptOrder
from whatfits.core.rules.access import Clearance, ForStep, WithoutTools
from whatfits.core.rules.forgetting import ForgetOld, ForgetUnsure
from whatfits.core.rules.on_demand import Disclosure, LoadTools, OpenSkills
from whatfits.core.rules.order import in_order
from whatfits.core.rules.pressure import Degrade, Eviction, Section
from whatfits.core.rules.pruning import Deduplicate, DropExpired, DropSuperseded, WithoutSources
from whatfits.core.rules.ranking import TopK
from whatfits.core.rules.truncation import Truncation
from whatfits.core.rules.verdicts import Room, Rule
from whatfits.inputs.errors import InputError, excerpt
from whatfits.inputs.fields import (
    Choice,
    Field,
    Flag,
    Name,
    Names,
    Text,
    Whole,
    check_names,
    check_unique,
    read_object,
)
from whatfits.lab.answers.question import WithQuestion
from whatfits.lab.search.settings import WithSearch
from whatfits.lab.shared.counting import COUNTER_NAMES
from whatfits.lab.shared.kind import LOOKING
from whatfits.lab.shared.settings import (
    MAX_WINDOW,
    by_group,
    check_choices,
    declared,
    setting,
    settings_of,
)

MAX_ITEMS = 10_000
MAX_PRIORITY = 1_000_000
MAX_TIME = 10**12
_ANY_ROOM = Room(0, lambda _: 0)  # Access does not depend on size.

BASIC_ITEM_FIELDS: Mapping[str, Field] = {
    "key": Name(),
    "content": Text(),
    "kind": Name(),
    "priority": Whole(0, MAX_PRIORITY),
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


_packing = partial(setting, group="packing")
_rules = partial(setting, group="rules")
_BUDGET = Whole(0, MAX_WINDOW, may_be_blank=True)


def _load_tools(scenario: "Scenario") -> Rule:
    return LoadTools(scenario.request, scenario.tools_loaded or 0, scenario.list_tools)


def _section(kind: str) -> Callable[["Scenario"], Rule]:
    return lambda s: Section(kind, getattr(s, f"{kind}_budget"), getattr(s, f"{kind}_evict"))


@dataclass(frozen=True)
class Scenario(WithQuestion, WithSearch):
    """A setting that is not at its default adds the rule that its `rule` or `access` makes."""

    window: int
    items: tuple[ContextItem, ...]
    reserve: int = _packing(Whole(0, MAX_WINDOW), 0)
    counter: str = _packing(Choice(COUNTER_NAMES), "chars")
    strategy: Strategy | Truncation = _packing(
        Choice(get_args(Strategy) + get_args(Truncation)), "skip"
    )
    count_wrappers: bool = _packing(Flag(), False)
    bare: bool = _packing(Flag(), False)
    """Whether the items are sent without their wrappers."""
    as_chat: bool = _packing(Flag(), False)
    """Whether each item is a message of its own, in the role that its source gives it."""
    order: PromptOrder = _packing(Choice(get_args(PromptOrder)), "input")
    needs: tuple[str, ...] = _packing(Names(), ())
    """Facts that a right answer depends on."""
    traps: tuple[str, ...] = _packing(Names(), ())
    """Facts that would mislead it."""
    reply: str = _packing(Name(2000, may_be_blank=True), "")
    """A text the size of the reply, to show whether the window leaves room for it."""
    drop_superseded: bool = _rules(Flag(), False, rule=lambda _: DropSuperseded())
    drop_expired: bool = _rules(Flag(), False, rule=lambda s: DropExpired(s.now))
    now: int = _rules(Whole(0, MAX_TIME), 0)
    deduplicate: bool = _rules(Flag(), False, rule=lambda _: Deduplicate())
    top_k: int | None = _rules(
        Whole(0, MAX_ITEMS, may_be_blank=True), None, rule=lambda s: TopK(s.request, s.top_k)
    )
    without_sources: tuple[str, ...] = _rules(
        Names(), (), rule=lambda s: WithoutSources(s.without_sources)
    )
    max_age: int | None = _rules(
        Whole(0, MAX_TIME, may_be_blank=True), None, rule=lambda s: ForgetOld(s.now, s.max_age)
    )
    least_confidence: int = _rules(
        Whole(0, 1_000_000), 0, rule=lambda s: ForgetUnsure(s.least_confidence)
    )
    tools_loaded: int | None = _rules(
        Whole(0, MAX_ITEMS, may_be_blank=True), None, rule=_load_tools
    )
    list_tools: bool = _rules(Flag(), False)
    skills: str = _rules(
        Choice(("all_skills", *get_args(Disclosure))),
        "all_skills",
        rule=lambda s: OpenSkills(s.request, s.skills),
    )
    evidence_budget: int | None = _rules(_BUDGET, None, rule=_section("evidence"))
    evidence_evict: Eviction = _rules(Choice(get_args(Eviction)), "weakest")
    observation_budget: int | None = _rules(_BUDGET, None, rule=_section("observation"))
    observation_evict: Eviction = _rules(Choice(get_args(Eviction)), "oldest")
    degrade: bool = _rules(Flag(), False, rule=lambda _: Degrade())
    clearance: str = _rules(
        Choice(SENSITIVITIES), "secret", access=lambda s: Clearance(s.clearance)
    )
    step: str = _rules(Name(may_be_blank=True), "", access=lambda s: ForStep(s.step))
    disabled_tools: tuple[str, ...] = _rules(
        Names(MAX_ITEMS), (), access=lambda s: WithoutTools(s.disabled_tools)
    )

    def __post_init__(self) -> None:
        check_choices(self)
        if self.reserve >= self.window:
            raise InputError("no_room", reserve=self.reserve, window=self.window)
        check_item_count(len(self.items))
        check_unique([item.key for item in self.items])
        for rule in in_order(self._in_force("access")):
            for verdict in rule([item for item in self.items if item.required], _ANY_ROOM):
                raise InputError(f"required_{verdict.cause}", key=excerpt(verdict.key))

    def _in_force(self, effect: str) -> Iterator[Rule]:
        for name, make in declared(Scenario, effect).items():
            if getattr(self, name) != getattr(Scenario, name):
                yield make(self)

    @property
    def request(self) -> str:
        """What the rules that search take as their question."""
        return " ".join(item.content for item in self.items if item.kind == "request")

    @property
    def asked_texts(self) -> set[str]:
        texts = {self.question, *(item.content for item in self.items if item.kind == "request")}
        if self.as_chat and self.items:
            texts.add(self.items[-1].content)
        return texts - {""}

    @property
    def truncation(self) -> Truncation | None:
        return cast(Truncation, self.strategy) if self.strategy in get_args(Truncation) else None

    @property
    def builder_options(self) -> dict[str, Any]:
        """ContextBuilder's arguments except the counter, for packing and for writing a script."""
        options: dict[str, Any] = {"count_wrappers": self.count_wrappers}
        if not self.truncation:
            options |= {"strategy": self.strategy, "order": self.order}
        searches = [self.retriever(self.request, self.items)] if self.search != "no_search" else []
        if rules := in_order([*self._in_force("access"), *searches, *self._in_force("rule")]):
            options["rules"] = rules
        return options


SETTINGS: Mapping[str, Field] = settings_of(Scenario)
GROUPS = by_group(Scenario)


def check_item_count(count: int) -> None:
    if count > MAX_ITEMS:
        raise InputError("too_many_items", most=MAX_ITEMS)


def vary(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """Apply changes such as `{"window": 15, "items": {"spec": {"priority": 5}}}`.

    `without` lists items to delete. A `tab` or a `row` to bring into view changes nothing.
    """
    settings = {name: value for name, value in changes.items() if name not in (*LOOKING, "row")}
    edits, without = settings.pop("items", {}), Names().read(settings.pop("without", []))
    if not isinstance(edits, dict):
        raise InputError("not_an_object", where="items")
    check_names(
        [*edits, *without, *filter(None, [changes.get("row")])],
        [item.key for item in scenario.items],
    )
    items = tuple(
        replace(item, **read_object(edits.get(item.key, {}), ITEM_FIELDS))
        for item in scenario.items
        if item.key not in without
    )
    return replace(scenario, items=items, **read_object(settings, SETTINGS))
