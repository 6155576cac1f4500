from dataclasses import replace

import pytest

from support import item, keys
from whatfits import ContextBudget, ContextBuilder, Position, count_words, position_of, restate_goal

GOAL = item("goal", kind="request", required=True)


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("edges", "goal a c e d b"),
        ("best_last", "goal e d c b a"),
        ("selection", "goal a b c d e"),
        ("input", "c a e b d goal"),
        ("kind", "goal c a e b d"),
    ],
)
def test_each_order_ends_with_the_reminder(order, expected):
    others = [item(key, priority=-ord(key), kind="custom") for key in "caebd"]
    selection = ContextBuilder(order=order).build(
        [restate_goal(GOAL), *others, GOAL], ContextBudget(999)
    )
    assert keys(selection.prompt_items) == [*expected.split(), "goal:again"]


def test_a_position_is_that_of_the_last_copy():
    items = [item("x", 2), item("pad", 3), item("x", 1), item("end", 4)]
    assert position_of("x", items, count_words) == Position("x", 5, 4)
    assert position_of("y", items) is None


def test_a_reminder_is_as_guarded_as_its_goal():
    reminder = restate_goal(replace(GOAL, sensitivity="secret", provenance="user"), "Be brief.")
    assert (reminder.content, reminder.sensitivity, reminder.provenance) == (
        "Be brief.",
        "secret",
        "user",
    )
