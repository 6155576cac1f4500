"""How a rule takes part in packing. The rules themselves are in the modules beside this one.

A rule is any callable `rule(items, room)` that gives a Verdict for each item it objects to.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from whatfits.core.items import ContextItem, Decision
from whatfits.validation import callable_like, check_type, each


@dataclass(frozen=True, slots=True)
class Verdict:
    """Drops an item, or with `content` replaces its text by a shorter one."""

    key: str
    cause: str
    detail: str = ""
    content: str | None = None


@dataclass(frozen=True, slots=True)
class Room:
    """The budget, and what an item costs by the builder's counter."""

    usable: int
    cost: Callable[[ContextItem], int]
    stops_at_misfit: bool = False
    """Whether the builder drops all that ranks below an item that does not fit."""


Rule = Callable[[Sequence[ContextItem], Room], Iterable[Verdict]]
Rules = Annotated[Sequence[Rule], each(Annotated[object, callable_like("TopK(...)", "a rule")])]


@dataclass
class Screened:
    """The items that the rules left, and a record of what they did to the others."""

    items: list[ContextItem]
    offered: list[ContextItem]
    dropped: dict[str, Decision]
    cost_before_shortening: dict[str, int]

    def account_for_all(self, decided: dict[str, Decision]) -> tuple[Decision, ...]:
        """Join the decisions about `items`, by key, with the rules' own. In input order."""
        by_key = decided | self.dropped
        for key, cost in self.cost_before_shortening.items():
            if by_key[key].status == "kept":
                by_key[key] = replace(by_key[key], cause="shortened", detail=str(cost))
        return tuple([by_key[item.key] for item in self.offered])


def apply_rules(rules: Iterable[Rule], offered: list[ContextItem], room: Room) -> Screened:
    screened = Screened(offered, offered, {}, {})
    for rule in rules:
        remaining = {item.key: item for item in screened.items}
        # A tuple, so that a rule cannot reorder or remove items without giving a verdict.
        for verdict in rule(tuple(screened.items), room):
            check_type("what a rule yields", verdict, Verdict)
            if (item := remaining.get(verdict.key)) is None:
                raise ValueError(f"a rule names {verdict.key!r}, which is not among its items")
            cost = room.cost(item)
            decision = Decision(item.key, "dropped", cost, verdict.cause, detail=verdict.detail)
            if item.required:
                # Sending it would break the rule, and leaving it out would change the task.
                raise ValueError(f"{item.key!r} is required, but a rule objects: {decision.reason}")
            if verdict.content is None:
                del remaining[item.key]
                screened.dropped[item.key] = decision
            else:
                remaining[item.key] = replace(item, content=verdict.content)
                screened.cost_before_shortening.setdefault(item.key, cost)
        screened.items = list(remaining.values())
    return screened
