"""The packer: cost the required items first, then let the others compete for what is left.

It is greedy on purpose. A knapsack solver could fill the window more tightly, but could not
say in one line why an item was left out.
"""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from whatfits.core.counters import Counter, count_chars
from whatfits.core.items import ContextBudget, ContextItem, check_type
from whatfits.core.ordering import PromptOrder, arrange, selection_order
from whatfits.core.render import render_item, render_items
from whatfits.core.selection import ContextOverflowError, Decision, Selection

Strategy = Literal["skip", "cutoff"]


@dataclass(frozen=True)
class ContextBuilder:
    """Chooses what a model sees in one call.

    counter: any function from a text to its size.
    strategy: at an item that does not fit, "skip" it and go on, or "cutoff" there.
    count_wrappers: cost each item as rendered, so that the prompt itself is within budget.
    order: the prompt order. As in the "input", as in the "selection", or by "kind".
    """

    counter: Counter = count_chars
    strategy: Strategy = "skip"
    count_wrappers: bool = False
    order: PromptOrder = "input"

    def __post_init__(self) -> None:
        if not callable(self.counter):
            raise TypeError(f"counter must be a function from str to int, not {self.counter!r}")
        for name, choices in (("strategy", get_args(Strategy)), ("order", get_args(PromptOrder))):
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")

    def cost(self, item: ContextItem) -> int:
        return self._count(render_item(item) if self.count_wrappers else item.content)

    def build(self, items: Iterable[ContextItem], budget: ContextBudget) -> Selection:
        """Select from `items`. Raises ContextOverflowError if the required ones do not fit."""
        check_type("budget", budget, ContextBudget)
        candidates = unique_items(items)
        costs = [self.cost(item) for item in candidates]
        usable = budget.usable_input_tokens

        # Items go by their position in `candidates` from here on.
        order = selection_order(candidates)
        decided = self._decide(candidates, costs, order, usable)
        chosen = [n for n in order if decided[n].status != "dropped"]

        # A counter may charge more for a joined text than for its parts. Count the real
        # prompt, and give up the weakest item until that fits too.
        while True:
            prompt_items = arrange(candidates, chosen, self.order)
            used = sum(costs[n] for n in chosen)
            if self.count_wrappers and chosen:
                used = max(used, self._count(render_items(prompt_items)))
            if used <= usable or candidates[chosen[-1]].required:
                break
            n = chosen.pop()
            decided[n] = Decision(candidates[n].key, "dropped", costs[n], "rendered_over")

        decisions = tuple(decided[n] for n in range(len(candidates)))
        if used > usable:
            raise ContextOverflowError(used, usable, decisions)
        selected = tuple(candidates[n] for n in chosen)
        return Selection(selected, prompt_items, decisions, used, budget)

    def _decide(
        self, items: Sequence[ContextItem], costs: Sequence[int], order: Sequence[int], room: int
    ) -> dict[int, Decision]:
        decided = {}
        stopped_at = None
        for n in order:
            key, cost = items[n].key, costs[n]
            if items[n].required:
                room -= cost
                decided[n] = Decision(key, "required", cost, "required", room)
            elif room < 0:
                decided[n] = Decision(key, "dropped", cost, "no_room")
            elif stopped_at is not None:
                decided[n] = Decision(key, "dropped", cost, "after_cutoff", room, stopped_at)
            elif cost <= room:
                room -= cost
                decided[n] = Decision(key, "kept", cost, "fits", room)
            else:
                decided[n] = Decision(key, "dropped", cost, "too_big", room)
                if self.strategy == "cutoff":
                    stopped_at = key
        return decided

    def _count(self, text: str) -> int:
        size = self.counter(text)
        if not hasattr(size, "__index__"):
            raise TypeError(f"the counter must return an int, not {type(size).__name__}")
        if size < 0:
            raise ValueError(f"the counter returned {size}, and a size cannot be negative")
        return operator.index(size)


def unique_items(items: Iterable[ContextItem]) -> list[ContextItem]:
    """List the items. Two with one key are refused: a decision could not say which it meant."""
    by_key: dict[str, ContextItem] = {}
    for item in items:
        check_type("an item", item, ContextItem)
        if item.key in by_key:
            raise ValueError(f"duplicate key {item.key!r}")
        by_key[item.key] = item
    return list(by_key.values())
