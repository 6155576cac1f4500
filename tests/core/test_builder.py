import pickle

import pytest

from support import exact_counter, in_words, item, keys
from whatfits import (
    ContextBudget,
    ContextBuilder,
    ContextItem,
    ContextOverflowError,
    count_chars,
    render_context,
)


def pack(items, window, reserve=0, **options):
    return in_words(**options).build(items, ContextBudget(window, reserve))


def test_required_come_first_as_given_then_the_rest_by_priority_and_key():
    items = [item("b", 1, 5), item("z", required=True), item("a", 1, 5), item("top", 1, 9)]
    items.append(item("y", 1, 99, required=True))
    assert keys(pack(items, 10).items) == ["z", "y", "top", "a", "b"]


def test_an_exact_fit_fits_and_the_reserve_is_not_spent():
    assert pack([item("a", 7)], 10, 3).used_tokens == 7
    assert pack([item("a", 8)], 10, 3).omitted_keys == ("a",)


def test_by_default_many_short_chinese_items_fit_as_they_are_rendered():
    items = (ContextItem(f"n{n}", "客户要求尽快处理。", "memory", n) for n in range(400))
    selection = ContextBuilder().build(items, ContextBudget(1000))
    assert 600 < exact_counter()(render_context(selection)) <= selection.used_tokens <= 1000


def test_without_wrappers_only_the_content_is_counted():
    items = [ContextItem("a", "x" * 9, "evidence", 1), ContextItem("b", "", "evidence", 1)]
    builder = ContextBuilder(counter=count_chars, count_wrappers=False)
    assert builder.build(items, ContextBudget(100)).used_tokens == 3 + 1


def test_skipping_goes_on_past_a_misfit_and_a_cutoff_does_not():
    items = [item("small", 2, 1), item("big", 9, 5), item("first", 3, 9)]
    assert [(each.status, each.cost, each.reason) for each in pack(items, 6).decisions] == [
        ("kept", 2, "fits, 1 left"),
        ("dropped", 9, "needs 9, only 3 left"),
        ("kept", 3, "fits, 3 left"),
    ]
    cut = pack(items, 6, strategy="cutoff")
    assert cut.omitted_keys == ("small", "big")
    assert cut.decisions[0].reason == "ranked below big, where selection stopped"


def test_a_larger_window_can_drop_a_small_item():
    items = [item("big", 9, 5), item("small", 2, 1)]
    assert keys(pack(items, 8).items) == ["small"]
    assert keys(pack(items, 9).items) == ["big"]


def test_overflow_carries_the_shortfall_and_every_decision():
    with pytest.raises(ContextOverflowError, match=r"need 8 .* 5 are usable: 3 short") as caught:
        pack([item("extra"), item("rules", 8, required=True)], 7, 2)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.shortfall == 3
    assert [each.status for each in error.decisions] == ["dropped", "required"]


@pytest.mark.parametrize(
    ("order", "expected"),
    [("input", "obs q rules"), ("selection", "q rules obs"), ("kind", "rules q obs")],
)
def test_prompt_order_is_a_separate_choice(order, expected):
    items = [item("obs", 1, 1, "observation"), item("q", kind="request", required=True)]
    selection = pack([*items, item("rules", 1, 9, "instructions")], 9, order=order)
    assert keys(selection.items) == ["q", "rules", "obs"]
    assert keys(selection.prompt_items) == expected.split()


def test_a_counter_that_charges_more_for_the_whole_cannot_break_the_budget():
    builder = ContextBuilder(lambda text: text.count("<context") ** 2, count_wrappers=True)
    selection = builder.build([item("a", 1, 3), item("b", 1, 2), item("c")], ContextBudget(5))
    assert keys(selection.items) == ["a", "b"]
    assert selection.used_tokens == builder.counter(render_context(selection)) == 4
    with pytest.raises(ContextOverflowError, match="4 short"):
        builder.build([item(key, required=True) for key in "abc"], ContextBudget(5))


@pytest.mark.parametrize(
    ("attempt", "error", "says"),
    [
        (lambda: pack([item("a"), item("a")], 9), ValueError, "duplicate key 'a'"),
        (lambda: ContextBudget(10, 10), ValueError, "leaves nothing"),
        (lambda: ContextBudget(0), ValueError, "at least 1"),
        (lambda: ContextBudget(5, -1), ValueError, "negative"),
        (lambda: ContextBudget(1.5), TypeError, "must be int"),
        (lambda: ContextBudget(True), TypeError, "must be int"),
        (lambda: item("a", priority=float("nan")), ValueError, "NaN"),
        (lambda: item(""), ValueError, "empty"),
        (lambda: ContextItem("a", None, "evidence", 1), TypeError, "content must be str"),
        (lambda: ContextBuilder(strategy="best"), ValueError, "strategy must be one of"),
        (lambda: ContextBuilder("words"), TypeError, "counter must be a function"),
        (lambda: pack(["text"], 9), TypeError, "must be ContextItem"),
        (lambda: ContextBuilder().build([], 9), TypeError, "must be ContextBudget"),
        (lambda: ContextBuilder(str.split).cost(item("a")), TypeError, "return an int"),
        (lambda: ContextBuilder(lambda _: -1).cost(item("a")), ValueError, "negative"),
    ],
)
def test_bad_input_names_its_cause(attempt, error, says):
    with pytest.raises(error, match=says):
        attempt()
