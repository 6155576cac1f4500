from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import in_words, item, item_lists, keys, uneven
from whatfits import (
    ContextBudget,
    ContextBuilder,
    ContextItem,
    ContextOverflowError,
    DropExpired,
    count_as_message,
    count_by_script,
    count_chars,
    count_words,
    render_context,
    truncate,
)

WORDS = in_words()
CHAT = [
    ContextItem("rules", "answer only in JSON", "instructions", 100, True),
    ContextItem("chat", "hello there again", "history", 1),
    ContextItem("question", "why did it fail", "request", 100, True),
]


@pytest.mark.parametrize(
    ("cut", "sent", "causes"),
    [
        ("front", "there again why did it fail", "truncated shortened fits"),
        ("back", "answer only in JSON hello there", "fits shortened truncated"),
        ("oldest", "why did it fail", "truncated truncated fits"),
    ],
)
def test_the_call_succeeds_and_the_task_is_gone(cut, sent, causes):
    selection = truncate(CHAT, ContextBudget(8, 2), cut, WORDS)
    assert " ".join(each.content.strip() for each in selection.prompt_items) == sent
    assert [each.cause for each in selection.decisions] == causes.split()
    assert selection.used_tokens == len(sent.split())
    with pytest.raises(ContextOverflowError, match="2 short"):
        WORDS.build(CHAT, ContextBudget(8, 2))


@pytest.mark.parametrize("cut", ["front", "back", "oldest"])
def test_an_exact_fit_is_not_cut(cut):
    assert list(truncate(CHAT, ContextBudget(11), cut, WORDS).items) == CHAT


def test_counting_characters_cuts_inside_a_word():
    items, builder = [ContextItem("a", "0123456789", "history", 1)], ContextBuilder(count_chars)
    selection = truncate(items, ContextBudget(2), "front", replace(builder, count_wrappers=False))
    assert selection.items[0].content == "23456789"
    assert selection.decisions[0].reason == "shortened from 3 to 2"


def test_the_builder_lends_its_rules():
    builder = in_words(rules=[DropExpired(9)])
    selection = truncate([item("stale", ttl=1), item("fresh")], ContextBudget(1), "back", builder)
    assert [each.cause for each in selection.decisions] == ["expired", "fits"]


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="cut must be one of"):
        truncate(CHAT, ContextBudget(5), "middle")
    with pytest.raises(TypeError, match="builder must be ContextBuilder, not function"):
        truncate(CHAT, ContextBudget(5), "back", count_words)
    with pytest.raises(ValueError, match="duplicate key 'rules'"):
        truncate(CHAT + CHAT, ContextBudget(5), "back")


builders = st.builds(
    ContextBuilder,
    counter=st.sampled_from([count_words, count_chars, count_by_script, count_as_message, uneven]),
    count_wrappers=st.booleans(),
)


@given(item_lists, st.integers(1, 120), st.sampled_from(["front", "back", "oldest"]), builders)
def test_what_is_left_is_one_end_of_the_list_and_within_budget(items, window, cut, builder):
    selection = truncate(items, ContextBudget(window), cut, builder)
    assert sum(map(builder.cost, selection.items)) <= selection.used_tokens <= window
    if builder.count_wrappers and selection.items:
        assert builder.counter(render_context(selection)) <= selection.used_tokens
    assert keys(selection.decisions) == keys(items)
    kept, omitted = keys(selection.items), list(selection.omitted_keys)
    assert (kept + omitted if cut == "back" else omitted + kept) == keys(items)
    whole, left = ("".join(each.content for each in some) for some in (items, selection.items))
    assert whole.startswith(left) if cut == "back" else whole.endswith(left)
