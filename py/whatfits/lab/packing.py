"""Run the packer on a scenario. Here an overflow is a result to draw, not an error."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast, get_args

from whatfits.core.builder import ContextBuilder, Strategy
from whatfits.core.counters import Counter
from whatfits.core.facts import items_with_fact
from whatfits.core.items import ContextBudget, ContextItem
from whatfits.core.pressure import Degrade, Section
from whatfits.core.pruning import Deduplicate, DropExpired, DropSuperseded
from whatfits.core.ranking import TopK
from whatfits.core.render import render_items, to_messages
from whatfits.core.rules import Rule
from whatfits.core.selection import ContextOverflowError, Decision
from whatfits.core.shorten import longest_part
from whatfits.core.truncation import Truncation, truncate
from whatfits.lab.counting import counter_named
from whatfits.lab.scenario import Scenario


@dataclass(frozen=True)
class Fact:
    text: str
    is_trap: bool
    present: bool

    @property
    def is_good(self) -> bool:
        return self.present != self.is_trap


@dataclass(frozen=True)
class Outcome:
    scenario: Scenario
    decisions: tuple[Decision, ...]
    inside: tuple[ContextItem, ...]
    """In selection order. On overflow, the required items that were meant to go in."""
    prompt_items: tuple[ContextItem, ...]
    used: int
    own_prompt: str | None = None
    """The prompt, where a learner's function wrote it."""

    @property
    def usable(self) -> int:
        return self.scenario.window - self.scenario.reserve

    @property
    def shortfall(self) -> int:
        return max(0, self.used - self.usable)

    @cached_property
    def cost(self) -> dict[str, int]:
        return {decision.key: decision.cost for decision in self.decisions}

    @cached_property
    def total(self) -> int:
        return sum(self.cost.values())

    @cached_property
    def dropped(self) -> list[str]:
        return [decision.key for decision in self.decisions if decision.status == "dropped"]

    @property
    def dropped_cost(self) -> int:
        """With what was cut from the items that are kept."""
        cut = sum(int(d.detail) - d.cost for d in self.decisions if d.cause == "shortened")
        return cut + sum(self.cost[key] for key in self.dropped)

    @cached_property
    def prompt(self) -> str:
        return render_items(self.prompt_items) if self.own_prompt is None else self.own_prompt

    @cached_property
    def kept(self) -> list[str]:
        return [item.key for item in self.prompt_items]

    @property
    def role(self) -> dict[str, str]:
        """For each item in the prompt, the chat message that it goes into."""
        return {item.key: to_messages([item])[0]["role"] for item in self.prompt_items}

    @cached_property
    def lost(self) -> list[str]:
        return [fact.text for fact in self.facts if not (fact.present or fact.is_trap)]

    @cached_property
    def traps(self) -> list[str]:
        """The misleading facts that are in the prompt."""
        return [fact.text for fact in self.facts if fact.present and fact.is_trap]

    @cached_property
    def rendered_cost(self) -> int:
        return counter_named(self.scenario.counter)(self.prompt) if self.prompt else 0

    @property
    def reply_room(self) -> int:
        """What the prompt, as the packer counted it, leaves of the whole window."""
        return max(0, self.scenario.window - self.used)

    @cached_property
    def reply_cost(self) -> int:
        return counter_named(self.scenario.counter)(self.scenario.reply)

    @cached_property
    def reply_part(self) -> str:
        """As much of the scenario's reply as there is room for."""
        if self.reply_cost <= self.reply_room:
            return self.scenario.reply
        count = counter_named(self.scenario.counter)
        return longest_part(self.scenario.reply, lambda text: count(text) <= self.reply_room)

    @cached_property
    def facts(self) -> list[Fact]:
        return [
            Fact(text, is_trap, bool(items_with_fact(text, self.prompt_items)))
            for texts, is_trap in ((self.scenario.needs, False), (self.scenario.traps, True))
            for text in texts
        ]


def _rules(scenario: Scenario) -> list[Rule]:
    # What is stale or forbidden goes first, so that it cannot take a good item's place in a cap.
    rules: list[Rule] = [DropSuperseded()] if scenario.drop_superseded else []
    rules += scenario.access_rules
    if scenario.drop_expired:
        rules.append(DropExpired(scenario.now))
    if scenario.deduplicate:
        rules.append(Deduplicate())
    if scenario.top_k is not None:
        question = " ".join(item.content for item in scenario.items if item.kind == "request")
        rules.append(TopK(question, scenario.top_k))
    for kind in ("evidence", "observation"):
        if (budget := getattr(scenario, f"{kind}_budget")) is not None:
            rules.append(Section(kind, budget, getattr(scenario, f"{kind}_evict")))
    if scenario.degrade:
        rules.append(Degrade())
    return rules


def truncation_of(scenario: Scenario) -> Truncation | None:
    is_truncation = scenario.strategy in get_args(Truncation)
    return cast(Truncation, scenario.strategy) if is_truncation else None


def builder_options(scenario: Scenario) -> dict[str, Any]:
    """ContextBuilder's arguments but the counter, for running here and for writing a script."""
    options: dict[str, Any] = {"count_wrappers": scenario.count_wrappers}
    if scenario.strategy in get_args(Strategy):
        options |= {"strategy": scenario.strategy, "order": scenario.order}
    if rules := _rules(scenario):
        options["rules"] = rules
    return options


class Packer:
    """Packs one scenario after another, counting again only the texts that changed."""

    def __init__(self) -> None:
        self._counter_name = ""
        self._sizes: dict[str, int] = {}

    def pack(self, scenario: Scenario, counter: Counter | None = None) -> Outcome:
        counter = counter or self._remembering(scenario.counter)
        builder = ContextBuilder(counter, **builder_options(scenario))
        budget = ContextBudget(scenario.window, scenario.reserve)
        try:
            if cut := truncation_of(scenario):
                chosen = truncate(scenario.items, budget, cut, builder)
            else:
                chosen = builder.build(scenario.items, budget)
        except ContextOverflowError as error:
            required = tuple(item for item in scenario.items if item.required)
            return Outcome(scenario, error.decisions, required, (), error.required_tokens)
        return Outcome(
            scenario, chosen.decisions, chosen.items, chosen.prompt_items, chosen.used_tokens
        )

    def _remembering(self, name: str) -> Counter:
        counter = counter_named(name)
        # Only the last run's texts are kept, so typing does not make memory grow.
        earlier = self._sizes if name == self._counter_name else {}
        self._counter_name, self._sizes = name, {}

        def count(text: str) -> int:
            size = self._sizes[text] = earlier[text] if text in earlier else counter(text)
            return size

        return count
