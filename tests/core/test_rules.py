from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import attempt, examples, in_words, item, keys, texts
from whatfits import (
    Clearance,
    ContextBudget,
    ContextBuilder,
    ContextItem,
    ContextOverflowError,
    Deduplicate,
    Degrade,
    DropExpired,
    DropSuperseded,
    ForStep,
    Section,
    TopK,
    Verdict,
    WithoutTools,
    count_chars,
    count_words,
    keep_identifiers,
    rank_by_relevance,
    render_context,
)


def pack(items, *rules, window=100):
    return in_words(rules=rules).build(items, ContextBudget(window))


def says(key, content, priority=0, kind="evidence", **more):
    return ContextItem(key, content, kind, priority, **more)


def dropped(selection):
    return {each.key: each.reason for each in selection.decisions if each.status == "dropped"}


def contents(selection):
    return {each.key: each.content for each in selection.items}


def test_of_duplicates_the_one_that_would_be_chosen_first_stays():
    items = [says("low", "Job  17 failed", 1), says("high", "job 17\nFAILED", 9)]
    assert dropped(pack(items, Deduplicate())) == {"low": "says the same as high"}
    items += [says(key, "job 17 failed", required=True) for key in ("pin", "pin2")]
    assert keys(pack(items, Deduplicate()).items) == ["pin", "pin2"]


@pytest.mark.parametrize("rule", [Deduplicate(), Degrade()])
@pytest.mark.parametrize("kind", ["observation", "instructions"])
@pytest.mark.parametrize("author", ["application", "user"])
def test_a_tools_copy_never_displaces_an_instruction(rule, kind, author):
    original = says("rule", "never refund", 1, "instructions", provenance=author)
    copy = says("echo", "Never refund", 99, kind, provenance="tool")
    assert keys(pack([copy, original], rule, window=3).items) == ["rule"]
    assert "rule" in keys(pack([replace(copy, required=True), original], rule, window=4).items)


@pytest.mark.parametrize("length", [2, 3])
def test_of_items_that_replace_one_another_in_a_circle_the_newest_stays(length):
    items = [item(str(n), created_at=n, supersedes=str((n + 1) % length)) for n in range(length)]
    assert keys(pack(items, DropSuperseded()).items) == [str(length - 1)]


def test_a_section_gives_nothing_up_for_an_item_that_could_never_fit():
    items = [item("huge", 9, 9), item("small", 2, 1)]
    assert keys(pack(items, Section("evidence", 4)).items) == ["small"]


@pytest.mark.parametrize("kind", ["history", "evidence", "observation"])
@pytest.mark.parametrize("priority", [0, 55, 99])
def test_degrading_gives_nothing_up_for_an_item_that_is_dropped_anyway(kind, priority):
    items = [item("best", 3, 60), item("weak", 3, 50)]
    items += [says(f"o{n}", f"we saw job_id={n}", 40, "observation", created_at=n) for n in (1, 2)]
    huge = ContextItem("huge", "id_7 " * 99 + "done", kind, priority)
    assert set(pack([*items, huge], Degrade(), window=12).items) == set(items)


def test_degrading_leaves_what_a_user_said_whole():
    said = says("said", "do not touch db_7", 9, "observation", provenance="user")
    latest = says("new", "it timed out", 1, "observation", created_at=1)
    assert pack([said, latest], Degrade(), window=5).items == (said,)


@pytest.mark.parametrize(("now", "gone"), [(14.9, {}), (15, {"price": "expired at 15"})])
def test_an_item_expires_when_its_ttl_is_reached(now, gone):
    items = [item("price", created_at=10, ttl=5), item("lasting"), item("q", required=True, ttl=0)]
    assert dropped(pack(items, DropExpired(now))) == gone


def test_only_the_end_of_a_chain_of_replacements_stays():
    items = [item("v1", 1, 9), item("v2", supersedes="v1"), item("v3", supersedes="v2")]
    items += [item("self", supersedes="self"), item("orphan", supersedes="absent")]
    assert dropped(pack(items, DropSuperseded())) == {
        "v1": "superseded by v2",
        "v2": "superseded by v3",
    }


def test_rules_run_in_the_order_given():
    items = [item("old"), item("new", supersedes="old", ttl=1)]
    assert keys(pack(items, DropSuperseded(), DropExpired(5)).items) == []
    assert keys(pack(items, DropExpired(5), DropSuperseded()).items) == ["old"]


def test_a_rare_shared_word_outranks_a_common_one_and_priority_breaks_ties():
    items = [says("a", "the menu"), says("b", "the door", 5), says("c", "Refund rules")]
    assert keys(rank_by_relevance("the refund?", items)) == ["c", "b", "a"]
    assert keys(rank_by_relevance("如何退款", [says("a", "营业时间"), says("b", "退款")])) == [
        "b",
        "a",
    ]


def test_the_top_three_are_kept_and_other_kinds_are_left_alone():
    items = [says(f"chunk{n}", "refund" if n > 1 else "menu", 9 - n) for n in range(5)]
    items += [item("chat", kind="history"), item("pinned", required=True)]
    assert dropped(pack(items, TopK("refund"))) == {
        "chunk0": "ranked 4 by relevance, below the cap",
        "chunk1": "ranked 5 by relevance, below the cap",
    }


def test_a_retrievers_own_scores_can_rank():
    rule = TopK("q", 1, score=lambda _, offered: [len(each.content) for each in offered])
    assert keys(pack([item("a", 1, 9), item("b", 2)], rule).items) == ["b"]


@pytest.mark.parametrize(("evict", "gone"), [("weakest", "new"), ("oldest", "old")])
def test_a_section_evicts_by_its_policy_and_counts_its_required_items(evict, gone):
    items = [item("old", 2, 9, created_at=1), item("new", 2, 1, created_at=2)]
    items += [item("pin", 2, required=True), item("other", 50, kind="history")]
    assert dropped(pack(items, Section("evidence", 4, evict))) == {
        gone: "over the budget of the evidence section"
    }


@pytest.mark.parametrize(
    ("window", "causes"),
    [
        (18, "required fits fits fits fits fits"),
        (17, "required fits duplicate fits fits fits"),
        (14, "required fits duplicate weak_evidence fits fits"),
        (11, "required fits duplicate weak_evidence shortened fits"),
        (8, "required fits duplicate weak_evidence too_big fits"),
    ],
)
def test_degrading_goes_in_order_and_stops_once_everything_fits(window, causes):
    items = [
        item("task", 2, kind="request", required=True),
        says("best", "refunds take days", 90),
        says("copy", "Refunds take days", 60),
        item("weak", 3, 50),
        says("old", "we then tried job_id=17", 10, "observation", created_at=1),
        says("new", "it timed out", 80, "observation", created_at=2),
    ]
    selection = pack(items, Degrade(), window=window)
    assert [each.cause for each in selection.decisions] == causes.split()


def test_a_required_newest_observation_does_not_shield_the_one_before_it():
    items = [
        says("old", "we then tried job_id=17", kind="observation", created_at=1),
        says("new", "timeout", kind="observation", created_at=2, required=True),
    ]
    selection = pack(items, Degrade(), window=2)
    assert contents(selection) == {"new": "timeout", "old": "…job_id=17"}
    assert selection.decisions[0].reason == "shortened from 4 to 1"


def test_the_newest_observation_survives_in_an_older_copy():
    seen = ["it hit a timeout", "now running as job_id=17", "it hit a timeout"]
    items = [says(f"o{n}", text, 0, "observation", created_at=n) for n, text in enumerate(seen)]
    assert contents(pack(items, Degrade(), window=5)) == {"o0": seen[0], "o1": "…job_id=17"}


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("", ""),
        ("nothing to keep", "…"),
        ("could not open setup.py ENOENT, e.g. on example.org", "…setup.py ENOENT,… example.org"),
        ("well job_id=17 wrote to /tmp/out 30 times", "…job_id=17… /tmp/out 30…"),
        ("17\nthen https://a.example", "17… https://a.example"),
    ],
)
def test_keeping_identifiers(text, kept):
    assert keep_identifiers(text) == kept


def test_no_priority_gets_past_an_access_rule():
    items = [
        item("salary", 1, 999, sensitivity="secret"),
        item("memo", sensitivity="internal", steps=("write", "sql")),
        item("schema", 1, 999, steps=("sql",)),
        item("shot", 1, 999, tool="shell"),
    ]
    rules = Clearance("internal"), ForStep("write"), WithoutTools(("shell",))
    assert dropped(pack(items, *rules)) == {
        "salary": "is secret, and this step is not cleared for that",
        "schema": "is not for the write step",
        "shot": "belongs to shell, which is disabled",
    }


def test_a_rule_of_your_own_can_drop_and_shorten():
    def drop_a(items, room):
        return [Verdict("a", "draft", "not signed")]

    def halve(items, room):
        for each in items:
            yield Verdict(each.key, "shortened", content="x " * (room.cost(each) // 2))

    selection = pack([item("a"), item("b", 8)], drop_a, halve, halve)
    assert [each.reason for each in selection.decisions] == [
        "draft: not signed",
        "shortened from 8 to 2",
    ]
    assert selection.used_tokens == 2


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: ContextBuilder(rules=Deduplicate()), TypeError, "rules must be a list or a tuple"),
        (lambda: ContextBuilder(rules=iter([Deduplicate()])), TypeError, "a list or a tuple"),
        (lambda: ContextBuilder(rules=[Deduplicate]), TypeError, "a rule is a function or"),
        (lambda: ContextBuilder(rules=["dedupe"]), TypeError, "not 'dedupe'"),
        (lambda: pack([item("a")], lambda items, _: items), TypeError, "must be Verdict"),
        (lambda: pack([item("a")], lambda items, _: items.clear()), AttributeError, "tuple"),
        (lambda: pack([], lambda *_: [Verdict("z", "x")]), ValueError, "'z', which is not among"),
        (
            lambda: pack([item("a", required=True, sensitivity="secret")], Clearance("public")),
            ValueError,
            "'a' is required, but a rule objects: is secret",
        ),
        (lambda: Clearance("top"), ValueError, "level must be one of"),
        (lambda: WithoutTools("shell"), TypeError, "names must be tuple"),
        (lambda: DropExpired("noon"), TypeError, "now must be int or float"),
        (lambda: TopK(3), TypeError, "question must be str"),
        (lambda: TopK("q", -1), ValueError, "k must not be negative"),
        (lambda: TopK("q", kinds="memory"), TypeError, "kinds must be tuple"),
        (lambda: rank_by_relevance("q", [item("a")], lambda *_: []), ValueError, "0 scores for 1"),
        (lambda: rank_by_relevance("q", [item("a")], lambda *_: [float("nan")]), ValueError, "NaN"),
        (lambda: Section("history", -1), ValueError, "must not be negative"),
        (lambda: Section("history", 1, "random"), ValueError, "evict must be one of"),
        (lambda: Degrade(-1), ValueError, "keep_evidence must not be negative"),
        (lambda: item("a", ttl=-1), ValueError, "ttl of 'a' must not be negative"),
        (lambda: item("a", created_at=float("nan")), ValueError, "created_at of 'a' is NaN"),
        (lambda: item("a", steps="sql"), TypeError, "steps must be tuple"),
    ],
)
def test_bad_input_names_its_cause(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


def open_to_all_if_required(each):
    """An access rule that objects to a required item is an error, tested above."""
    return replace(each, sensitivity="public", tool="", steps=()) if each.required else each


kinds = st.sampled_from(["evidence", "observation", "memory"])
candidates = st.lists(
    st.builds(
        ContextItem,
        key=st.sampled_from("abcdefgh"),
        content=texts | st.sampled_from(["job 17 has timed out", "Job 17 has  timed out"]),
        kind=kinds,
        priority=st.integers(0, 2),
        required=st.sampled_from([False, False, False, True]),
        created_at=st.integers(0, 2),
        ttl=st.sampled_from([None, None, 1]),
        supersedes=st.sampled_from(["", "", "a", "b"]),
        sensitivity=st.sampled_from(["public", "public", "secret"]),
        tool=st.sampled_from(["", "", "shell"]),
        steps=st.sampled_from([(), ("sql",), ("write",)]),
    ).map(open_to_all_if_required),
    min_size=3,
    max_size=8,
    unique_by=lambda each: each.key,
)
rules = st.one_of(
    st.sampled_from([Deduplicate(), DropSuperseded(), DropExpired(2)]),
    st.sampled_from([Clearance("public"), ForStep("sql"), WithoutTools(("shell",))]),
    st.builds(TopK, st.just("job 17"), st.integers(0, 3)),
    st.builds(Section, kinds, st.integers(0, 30), st.sampled_from(["weakest", "oldest"])),
    st.builds(Degrade, st.integers(0, 2)),
)
builders = st.builds(
    ContextBuilder,
    counter=st.sampled_from([count_words, count_chars]),
    strategy=st.sampled_from(["skip", "cutoff"]),
    count_wrappers=st.booleans(),
    rules=st.lists(rules, min_size=1, max_size=4),
)
budgets = st.builds(ContextBudget, st.integers(3, 100), st.integers(0, 2))


@examples(200)
@given(builders, candidates, budgets)
def test_any_mix_of_rules_keeps_the_builders_promises(builder, items, budget):
    result = attempt(builder, items, budget)
    required = [each for each in items if each.required]
    assert keys(result.decisions) == keys(items)
    assert all(each.reason for each in result.decisions)
    if isinstance(result, ContextOverflowError):
        assert sum(map(builder.cost, required)) > budget.usable_input_tokens
        return
    assert list(result.items[: len(required)]) == required
    assert sorted([*keys(result.items), *result.omitted_keys]) == sorted(keys(items))
    assert sum(map(builder.cost, result.items)) <= result.used_tokens <= budget.usable_input_tokens
    if builder.count_wrappers and result.items:
        assert builder.counter(render_context(result)) <= result.used_tokens


@examples(200)
@given(builders, candidates, budgets, st.randoms())
def test_input_order_changes_no_decision_under_any_mix_of_rules(builder, items, budget, rng):
    shuffled = rng.sample(items, len(items))
    first, second = (attempt(builder, each, budget) for each in (items, shuffled))
    assert set(first.decisions) == set(second.decisions)


@examples(200)
@given(builders, candidates, budgets)
def test_nothing_that_degrade_gave_up_would_fit_into_the_room_that_is_left(builder, items, budget):
    result = attempt(replace(builder, rules=[Degrade()]), items, budget)
    if not isinstance(result, ContextOverflowError):
        left = budget.usable_input_tokens - result.used_tokens
        for each in result.decisions:
            if each.cause in ("weak_evidence", "duplicate"):
                assert each.cost > left or builder.strategy == "cutoff"
            elif each.cause == "shortened":
                assert int(each.detail) - each.cost > left or builder.strategy == "cutoff"
