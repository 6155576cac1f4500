"""Give an item another's rank, by changing as few priorities as will do it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from whatfits.core.items import ContextItem
from whatfits.lab.packer.scenario import MAX_PRIORITY, Scenario

STEP = 10
"""How far an item goes beyond the best or the worst one."""


def by_rank(items: Iterable[ContextItem]) -> list[ContextItem]:
    """From the highest priority down. The key breaks ties, as it does in the packer."""
    return sorted(items, key=lambda item: (-item.priority, item.key))


def ranked(scenario: Scenario, key: str, other_key: str) -> Scenario:
    """The item lands just above the other one if it was lower, and just below if it was higher.

    Every other item keeps its rank among the rest, and the list keeps its order.
    """
    if key == other_key:
        return scenario
    ranking = by_rank(scenario.items)
    place = [item.key for item in ranking].index(other_key)
    others = [item for item in ranking if item.key != key]
    priorities = _with_one_more([int(item.priority) for item in others], place)
    keys = [item.key for item in others]
    keys.insert(place, key)
    new = dict(zip(keys, priorities, strict=True))
    items = (
        item if item.priority == new[item.key] else replace(item, priority=new[item.key])
        for item in scenario.items
    )
    return replace(scenario, items=tuple(items))


def _with_one_more(falling: Sequence[int], place: int) -> list[int]:
    """Insert a priority that ties with no other. Where there is no gap, its neighbours make one."""
    above, below = falling[:place], falling[place:]
    high = above[-1] if above else min(below[0] + 2 * STEP, MAX_PRIORITY + 1)
    low = below[0] if below else max(above[-1] - 2 * STEP, -1)
    if high - low > 1:
        return [*above, (high + low) // 2, *below]
    raised = _raised([*reversed(above)], low + 1)
    if raised[-1] <= MAX_PRIORITY:
        return [*reversed(raised), *below]
    # There is no room at the top, so do the same downwards.
    lowered = _raised([-each for each in below], 1 - high)
    return [*above, *(-each for each in lowered)]


def _raised(rising: Sequence[int], first: int) -> list[int]:
    """Put `first` under rising numbers, and lift those that are in its way. Ties stay ties."""
    result = [first]
    for index, number in enumerate(rising):
        is_tie = index > 0 and number == rising[index - 1]
        result.append(result[-1] if is_tie else max(number, result[-1] + 1))
    return result
