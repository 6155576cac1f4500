"""Where in the prompt something lies. Being present is not the same as being used."""

from collections.abc import Sequence
from dataclasses import dataclass

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import ContextItem
from whatfits.core.text.facts import items_with_fact
from whatfits.validation import check_type


def restate_goal(goal: ContextItem, reminder: str | None = None) -> ContextItem:
    """A required item that repeats `goal`, and that every prompt order puts last."""
    check_type("goal", goal, ContextItem)
    return ContextItem(
        f"{goal.key}:again",
        f"Reminder of the goal: {goal.content}" if reminder is None else reminder,
        "reminder",
        goal.priority,
        True,
        goal.provenance,
        sensitivity=goal.sensitivity,
        steps=goal.steps,
    )


@dataclass(frozen=True)
class Position:
    """An item's place, as the amounts of text before it and after it. It is not a score."""

    key: str
    before: int
    after: int


def position_of(
    fact: str, prompt_items: Sequence[ContextItem], counter: Counter = count_by_script
) -> Position | None:
    """The place of the last item that states `fact`, or None if none does."""
    if not (holders := items_with_fact(fact, prompt_items)):
        return None
    sizes = [counter(item.content) for item in prompt_items]
    index = max(n for n, item in enumerate(prompt_items) if item is holders[-1])
    return Position(holders[-1].key, sum(sizes[:index]), sum(sizes[index + 1 :]))
