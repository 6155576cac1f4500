"""Run the packer on a scenario. Here an overflow is a result to draw, not an error."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from whatfits.core.builder import ContextBuilder
from whatfits.core.counters import Counter
from whatfits.core.facts import items_with_fact
from whatfits.core.items import ContextBudget, ContextItem
from whatfits.core.render import render_items
from whatfits.core.selection import ContextOverflowError, Decision
from whatfits.lab.scenario import COUNTERS, Scenario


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
        return sum(self.cost[key] for key in self.dropped)

    @cached_property
    def prompt(self) -> str:
        return render_items(self.prompt_items)

    @cached_property
    def facts(self) -> list[Fact]:
        return [
            Fact(text, is_trap, bool(items_with_fact(text, self.prompt_items)))
            for texts, is_trap in ((self.scenario.needs, False), (self.scenario.traps, True))
            for text in texts
        ]


def builder_options(scenario: Scenario) -> dict[str, Any]:
    """The arguments of ContextBuilder, for running here and for writing out as a script."""
    return {
        "counter": COUNTERS[scenario.counter],
        "strategy": scenario.strategy,
        "count_wrappers": scenario.count_wrappers,
        "order": scenario.order,
    }


class Packer:
    """Packs one scenario after another, counting again only the texts that changed."""

    def __init__(self) -> None:
        self._counter_name = ""
        self._sizes: dict[str, int] = {}

    def pack(self, scenario: Scenario) -> Outcome:
        options = builder_options(scenario)
        options["counter"] = self._remembering(scenario.counter, options["counter"])
        budget = ContextBudget(scenario.window, scenario.reserve)
        try:
            chosen = ContextBuilder(**options).build(scenario.items, budget)
        except ContextOverflowError as error:
            required = tuple(item for item in scenario.items if item.required)
            return Outcome(scenario, error.decisions, required, (), error.required_tokens)
        return Outcome(
            scenario, chosen.decisions, chosen.items, chosen.prompt_items, chosen.used_tokens
        )

    def _remembering(self, name: str, counter: Counter) -> Counter:
        # Only the last run's texts are kept, so typing does not make memory grow.
        earlier = self._sizes if name == self._counter_name else {}
        self._counter_name, self._sizes = name, {}

        def count(text: str) -> int:
            size = self._sizes[text] = earlier[text] if text in earlier else counter(text)
            return size

        return count
