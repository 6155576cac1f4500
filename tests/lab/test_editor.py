from dataclasses import replace

import pytest

from support import item, keys
from whatfits.inputs.text import MAX_BYTES
from whatfits.lab.packer.editor import ItemEditor
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.shared.editor import Place

START = Scenario(40, (item("a"), item("b"), item("c")), reserve=10)
WINDOW = Place("window")


@pytest.fixture
def editor():
    return ItemEditor(START)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("", "not_a_number"),
        ("-3", "too_small"),
        ("2.5", "fraction"),
        ("1e999", "too_large"),
        ("10", "no_room"),
    ],
)
def test_a_bad_number_waits_as_a_draft(editor, typed, code):
    editor.set(WINDOW, typed)
    assert editor.current.scenario == START
    assert editor.current.refusals[WINDOW].value == typed
    assert editor.current.refusals[WINDOW].error.code == code


def test_a_draft_is_applied_once_its_way_is_clear(editor):
    editor.set(WINDOW, "8")
    editor.set(Place("reserve"), "2")
    editor.set(Place("key", 0), "b")
    assert editor.current.refusals[Place("key", 0)].error.code == "duplicate_key"
    editor.delete(1)
    assert (editor.current.scenario.window, keys(editor.current.scenario.items)) == (8, ["b", "c"])
    assert not editor.current.refusals


def test_a_gesture_is_one_step_to_undo(editor):
    for gesture, value in [(1, "41"), (1, "42"), (2, "43")]:
        editor.set(WINDOW, value, gesture)
    seen = []
    for step in (editor.undo, editor.undo, editor.undo, editor.redo):
        step()
        seen.append(editor.current.scenario.window)
    assert seen == [42, 40, 40, 42]


def test_a_row_keeps_its_number_when_it_is_moved_or_renamed(editor):
    editor.move(0, 99)
    editor.set(Place("key", 0), "renamed")
    editor.set(Place("priority", 0), "7")
    assert editor.current.scenario.items[-1] == replace(START.items[0], key="renamed", priority=7)


def test_added_items_get_keys_of_their_own(editor):
    editor.add()
    editor.add()
    assert keys(editor.current.scenario.items)[-2:] == ["item", "item2"]


def test_typing_into_a_row_that_the_saved_scenario_lacks_is_not_lost(editor):
    editor.restore(Scenario(20, (item("other"),)))
    editor.set(Place("content", 1), "typed while loading")
    assert keys(editor.current.scenario.items) == ["other", "b"]
    assert editor.current.scenario.items[1].content == "typed while loading"


def test_text_past_the_size_limit_waits_as_a_draft(editor):
    editor.set(Place("content", 0), "x" * MAX_BYTES)
    assert editor.current.scenario == START
    assert editor.current.refusals[Place("content", 0)].error.code == "too_big"
