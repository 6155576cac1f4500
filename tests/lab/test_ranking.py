"""Dragging an item into a new priority."""

from itertools import permutations, product

import pytest

from whatfits.core.items import ContextItem
from whatfits.lab.packer.ranking import by_rank, ranked
from whatfits.lab.packer.scenario import MAX_PRIORITY, Scenario


def scenario_with(*priorities: int) -> Scenario:
    items = (ContextItem("abcd"[n], "text", "evidence", p) for n, p in enumerate(priorities))
    return Scenario(10, tuple(items))


@pytest.mark.parametrize(
    ("before", "key", "other", "after"),
    [
        ((70, 60, 40), "c", "b", (70, 60, 65)),
        ((70, 60, 40), "a", "b", (50, 60, 40)),
        ((70, 60, 40), "c", "a", (70, 60, 80)),
        ((70, 60, 40), "a", "c", (30, 60, 40)),
        ((70, 60, 40), "b", "b", (70, 60, 40)),
        ((50, 50, 50), "c", "b", (52, 50, 51)),
        ((9, 1, 0), "a", "c", (0, 2, 1)),
    ],
)
def test_only_the_priorities_that_must_change_do(before, key, other, after):
    assert ranked(scenario_with(*before), key, other) == scenario_with(*after)


def test_an_item_takes_the_others_rank_whatever_the_ties_and_limits():
    for priorities in product((0, 1, 2, MAX_PRIORITY - 1, MAX_PRIORITY), repeat=4):
        scenario = scenario_with(*priorities)
        keys = [item.key for item in by_rank(scenario.items)]
        for key, other in permutations(keys, 2):
            wanted = [each for each in keys if each != key]
            wanted.insert(keys.index(other), key)
            items = ranked(scenario, key, other).items
            assert [item.key for item in by_rank(items)] == wanted
            assert [item.key for item in items] == list("abcd")
            assert all(0 <= item.priority <= MAX_PRIORITY for item in items)
