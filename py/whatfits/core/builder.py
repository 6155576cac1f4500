"""The packer: cost the required items first, then let the others compete for what is left.

It is greedy on purpose. A knapsack solver could fill the window more tightly, but could not
say in one line why an item was left out.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import (
    ContextBudget,
    ContextItem,
    ContextOverflowError,
    Decision,
    Selection,
)
from whatfits.core.ordering import PromptOrder, best_first, in_prompt_order
from whatfits.core.render import render_item, render_items
from whatfits.core.rules.verdicts import Room, Rules, Screened, apply_rules
from whatfits.validation import as_size, check_type, checked, distinct

Strategy = Literal["skip", "cutoff"]


@dataclass(frozen=True)
@checked
class ContextBuilder:
    """Chooses what a model sees in one call.

    counter: any function from a text to its size.
    strategy: at an item that does not fit, "skip" it and go on, or "cutoff" there.
    count_wrappers: cost each item as rendered, so that the prompt itself is within budget.
        Turn it off only if you send the items' texts bare.
    order: the prompt order. As in the "input", as in the "selection", or by "kind"; or, after the
        required items, the best at both "edges" or the "best_last". A reminder always goes last.
    rules: run in order before anything competes, to drop or shorten candidates.
    """

    counter: Counter = count_by_script
    strategy: Strategy = "skip"
    count_wrappers: bool = True
    order: PromptOrder = "input"
    rules: Rules = ()

    def build(self, items: Iterable[ContextItem], budget: ContextBudget) -> Selection:
        """Select from `items`. Raises ContextOverflowError if the required ones do not fit."""
        screened = self.screen(items, budget)
        candidates, usable = screened.items, budget.usable_input_tokens

        required = [item for item in candidates if item.required]
        decided = {i.key: Decision(i.key, "required", self.cost(i), "required") for i in required}
        room = usable - sum(decision.cost for decision in decided.values())

        chosen = list(required)
        for item, decision in self._compete(best_first(candidates), room):
            decided[item.key] = decision
            if decision.status == "kept":
                chosen.append(item)

        # A counter may charge more for a joined text than for its parts. Count the real
        # prompt, and give up the weakest item until that fits too.
        while True:
            prompt_items = in_prompt_order(chosen, candidates, self.order)
            costs = sum(decided[item.key].cost for item in chosen)
            used = max(costs, self.joined_cost(prompt_items))
            if used <= usable or len(chosen) == len(required):
                break
            weakest = chosen.pop().key
            decided[weakest] = replace(decided[weakest], status="dropped", cause="rendered_over")

        decisions = screened.account_for_all(decided)
        if used > usable:
            raise ContextOverflowError(used, usable, decisions)
        return Selection(tuple(chosen), prompt_items, decisions, used, budget)

    def _compete(
        self, ranked: Iterable[ContextItem], room: int
    ) -> Iterator[tuple[ContextItem, Decision]]:
        """Each item in turn takes its place, if there is one."""
        stopped_at = ""
        for item in ranked:
            key, cost = item.key, self.cost(item)
            if room < 0:
                yield item, Decision(key, "dropped", cost, "no_room")
            elif stopped_at:
                yield item, Decision(key, "dropped", cost, "after_cutoff", room, stopped_at)
            elif cost <= room:
                room -= cost
                yield item, Decision(key, "kept", cost, "fits", room)
            else:
                yield item, Decision(key, "dropped", cost, "too_big", room)
                if self.strategy == "cutoff":
                    stopped_at = key

    def cost(self, item: ContextItem) -> int:
        return as_size(self.counter(render_item(item) if self.count_wrappers else item.content))

    def joined_cost(self, items: Sequence[ContextItem]) -> int:
        """The size of these items as one prompt. Without wrappers there is no such text, so 0."""
        return as_size(self.counter(render_items(items))) if self.count_wrappers and items else 0

    def screen(self, items: Iterable[ContextItem], budget: ContextBudget) -> Screened:
        """Apply the rules alone, and see what is left to compete."""
        check_type("budget", budget, ContextBudget)
        candidates = distinct(items, ContextItem, "key", "key")
        room = Room(budget.usable_input_tokens, self.cost, self.strategy == "cutoff")
        return apply_rules(self.rules, candidates, room)
