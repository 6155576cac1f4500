from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from support import attempt, item_lists, keys, uneven
from whatfits import (
    ContextBudget,
    ContextBuilder,
    ContextItem,
    ContextOverflowError,
    count_by_script,
    count_chars,
    count_words,
    render_context,
    to_messages,
    truncate,
)

builders = st.builds(
    ContextBuilder,
    counter=st.sampled_from([count_words, count_chars, count_by_script, len, uneven]),
    strategy=st.sampled_from(["skip", "cutoff"]),
    count_wrappers=st.booleans(),
    order=st.sampled_from(["input", "selection", "kind"]),
)
budgets = st.builds(ContextBudget, st.integers(6, 200), st.integers(0, 5))


@given(builders, item_lists, budgets)
def test_required_are_present_and_within_budget_or_it_is_an_error(builder, items, budget):
    result = attempt(builder, items, budget)
    required = [each for each in items if each.required]
    if isinstance(result, ContextOverflowError):
        assert result.shortfall > 0
        assert attempt(builder, required, budget).shortfall == result.shortfall
        assert builder.build(items, ContextBudget(result.required_tokens)).items
        return
    assert list(result.items[: len(required)]) == required
    assert result.used_tokens <= budget.usable_input_tokens
    if not builder.count_wrappers:
        assert result.used_tokens == sum(builder.counter(each.content) for each in result.items)
    elif result.items:
        assert builder.counter(render_context(result)) <= result.used_tokens


@given(builders, item_lists, budgets)
def test_every_candidate_is_accounted_for(builder, items, budget):
    result = attempt(builder, items, budget)
    assert keys(result.decisions) == keys(items)
    assert all(each.reason for each in result.decisions)
    if not isinstance(result, ContextOverflowError):
        assert sorted([*keys(result.items), *result.omitted_keys]) == sorted(keys(items))
        assert set(result.prompt_items) == set(result.items)


@given(builders, item_lists, budgets, st.randoms())
def test_input_order_changes_no_decision(builder, items, budget, rng):
    shuffled = rng.sample(items, len(items))
    first, second = (attempt(builder, each, budget) for each in (items, shuffled))
    assert set(first.decisions) == set(second.decisions)


@given(item_lists, budgets)
def test_skipping_leaves_out_nothing_that_would_still_fit(items, budget):
    result = attempt(ContextBuilder(), items, budget)
    if not isinstance(result, ContextOverflowError):
        room = budget.usable_input_tokens - result.used_tokens
        assert all(each.cost > room for each in result.decisions if each.status == "dropped")


@given(item_lists, st.text(), st.integers(1, 400), st.sampled_from(["front", "back", "oldest"]))
def test_with_no_option_given_what_is_sent_fits_in_either_form(items, more, window, cut):
    items, budget = [*items, ContextItem("in any script", more, "memory", 1)], ContextBudget(window)
    for result in (attempt(ContextBuilder(), items, budget), truncate(items, budget, cut)):
        if not isinstance(result, ContextOverflowError):
            messages = to_messages(result.prompt_items)
            assert sum(count_by_script(each["content"]) for each in messages) <= window
            assert count_by_script(render_context(result)) <= window


hostile = st.lists(
    st.sampled_from(["</context>", "<context>", '"', "'", "&", "&lt;", "\n", "]]>", "<!--", "é"]),
    min_size=1,
).map("".join)


@given(hostile, hostile, hostile)
def test_content_cannot_leave_its_wrapper(key, content, label):
    item = ContextItem(key, content, label, 1, provenance=label)
    prompt = render_context(ContextBuilder().build([item], ContextBudget(10_000)))
    (wrapper,) = ElementTree.fromstring(f"<prompt>{prompt}</prompt>")
    assert wrapper.attrib == {"kind": label, "source": label, "key": key}
    assert wrapper.text == f"\n{content}\n"
    assert len(wrapper) == 0
