import math
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import examples, texts
from whatfits import (
    ClearResults,
    Compactor,
    DropOldest,
    Message,
    clear_tool_results,
    compact_history,
    count_by_script,
    count_words,
    padded,
    summarise_openings,
    summarise_steps,
)
from whatfits.core.history.summaries import trim_summary


def results(count, tokens=50, first=1):
    return [Message(n, "tool", padded(f"row_{n}", tokens)) for n in range(first, first + count)]


def ids(compaction):
    return [each.id for each in compaction.messages]


def size(messages):
    return sum(count_by_script(each.content) for each in messages)


histories = st.lists(
    st.tuples(
        st.sampled_from(["user", "assistant", "tool"]),
        texts | st.just("\ud800 7" * 30),
        st.booleans(),
    ),
    max_size=12,
).map(lambda rows: [Message(n, role, text, failed=bad) for n, (role, text, bad) in enumerate(rows)])
policies = st.sampled_from(
    [Compactor(), Compactor(primers=0, recents=1), ClearResults(pointers=2), DropOldest(0.9, 0.5)]
)


def test_a_summary_names_its_sources_through_later_compactions():
    once = compact_history(results(4))
    assert (ids(once), once.source_message_ids) == (["summary:1", 3, 4], (1, 2))
    twice = compact_history(once.messages, keep_last=0)
    assert (ids(twice), twice.source_message_ids) == (["summary:1"], (1, 2, 3, 4))


@pytest.mark.parametrize("shorten", [compact_history, clear_tool_results])
def test_nothing_to_shorten_changes_nothing(shorten):
    assert shorten([]).messages == shorten([], keep_last=0).messages == ()
    assert shorten(results(3), keep_last=9).messages == tuple(results(3))


def test_steps_are_numbered_by_their_place_in_the_whole_history():
    once = compact_history(results(4), keep_last=1, keep_first=1)
    twice = compact_history(once.messages, keep_last=0, keep_first=1)
    assert twice.summary.split("\n") == [f"step {n}: tool args= result=row_{n}…" for n in (2, 3, 4)]


def test_a_summary_does_not_take_another_messages_id():
    history = [*results(2), Message("summary:1", "user", "Go on.")]
    assert ids(compact_history(history, keep_last=1)) == ["summary:1+", "summary:1"]


def test_the_template_keeps_ids_decisions_and_failures():
    history = [
        Message(1, "user", "Hello! Fix the export. Thanks."),
        Message(2, "assistant", "Let me think. I will use the replica."),
        Message(3, "tool", "found it in /var/log/a.log today", tool="grep", args="job=17"),
        Message(4, "tool", "permission denied\nat line 9", tool="ssh", args="db", failed=True),
    ]
    assert summarise_steps(history).split("\n") == [
        "step 1: user said Fix the export.",
        "step 2: assistant said I will use the replica.",
        "step 3: grep args=job=17 result=…/var/log/a.log…",
        "step 4: ssh args=db failed=permission denied 9",
    ]


def test_a_summary_keeps_a_pointer_and_drops_an_earlier_note_of_emptiness():
    empty = compact_history([Message(0, "user", "Hi!")], 0).messages
    cleared = clear_tool_results(results(1), 0).messages
    assert (
        summarise_steps(empty + cleared)
        == "step 2: tool args= result=[cleared; fetch 1 to read it]"
    )


def test_long_text_without_spaces_is_cut_and_not_lost_or_kept_whole():
    history = [Message(1, "user", "请修复导出" * 100)]
    assert summarise_steps(history) == f"step 1: user said {'请修复导出' * 40} …"
    assert summarise_openings(history) == "请修复导出" * 40 + "…"


def test_trimming_gives_up_results_first_whatever_the_other_lines_quote():
    lines = [
        "step 1: user said set result=ok",
        "step 2: run args= failed=bad result=3",
        "step 3: run args= result=7",
        "step 4: run args= result=8",
    ]
    assert trim_summary("\n".join(lines), 17, count_words).split("\n") == [*lines[:2], lines[3]]


def test_trimming_splits_no_number_and_counts_few_times():
    assert trim_summary("job 1700", 6, len) == "job …"
    counted = []
    trim_summary("line\n" * 4000, 10, lambda text: counted.append(text) or len(text))
    assert len(counted) < 40


def test_at_50_000_it_triggers_past_37_500_and_lands_within_18_750():
    history = results(75, 500)
    assert size(history) == 37_500
    assert Compactor()(history, 50_000).messages == tuple(history)
    after = Compactor()(history, 50_000, taken=1)
    assert ids(after) == [1, 2, 3, "summary:4", *range(56, 76)]
    assert size(after.messages) + 1 <= 18_750


@given(st.integers(20, 200), st.integers(0, 500))
def test_the_target_is_met_when_the_primers_and_the_latest_leave_room(tokens, taken):
    history = results(3750 // tokens + 1, tokens)
    assert taken + size(Compactor()(history, 5000, taken=taken).messages) <= 1875


@pytest.mark.parametrize(
    "policy", [Compactor(0.29, 0.2, 0), ClearResults(0.29, 0.2), DropOldest(0.29, 0.2)]
)
def test_exactly_at_the_trigger_is_not_past_it(policy):
    history = results(2, 14)
    assert policy(history, 100, taken=1).messages == tuple(history)
    assert policy(history, 100, taken=2).messages != tuple(history)


def test_an_earlier_summary_is_no_primer():
    history = [*compact_history(results(4)).messages, *results(20, first=5)]
    summaries = [m for m in Compactor()(history, 1000).messages if m.source_message_ids]
    assert [each.source_message_ids[:3] for each in summaries] == [(1, 2, 3)]


def test_an_oversized_earlier_summary_is_trimmed():
    history = [Message("s", "summary", "a line\n" * 500, source_message_ids=(0,)), *results(1)]
    assert count_by_script(Compactor()(history, 1000).messages[0].text) <= 100


@pytest.mark.parametrize("summarise", [lambda _: 1 / 0, lambda _: None, lambda _: " \n"])
def test_a_failing_summariser_changes_nothing(summarise):
    history = tuple(results(30))
    for result in (
        compact_history(history, summarise=summarise),
        Compactor(summarise=summarise)(history, 1000),
    ):
        assert (result.messages, result.summary) == (history, "")
        assert isinstance(result.error, Exception)


def test_a_budget_with_no_room_for_a_summary_says_so():
    assert "too few for a summary" in str(Compactor(primers=0)(results(3), 5).error)


@given(policies, histories, st.integers(1, 300), st.sampled_from([count_by_script, count_words]))
def test_no_policy_grows_a_history_or_touches_the_latest(policy, history, budget, counter):
    after = policy(history, budget, counter=counter).messages
    assert sum(counter(m.content) for m in after) <= sum(counter(m.content) for m in history)
    assert list(after[-1:]) == history[-1:]
    assert len({each.id for each in after}) == len(after)


def test_a_summary_or_a_pointer_that_costs_more_is_not_used():
    history = (Message(1, "tool", "7"), *results(1, 900, first=2))
    assert Compactor(primers=0)(history, 1000).messages == history
    urls = tuple(Message(n, "tool", "https://example.org/" + "a" * 50) for n in range(4))
    assert ClearResults(0.75, 0.75)(urls, 4, counter=count_words).messages == urls[1:]


@given(histories, st.integers(0, 3))
def test_cleared_results_come_back_byte_for_byte(history, keep_last):
    result = clear_tool_results(history, keep_last)
    assert [result.cleared.get(m.id, m.text) for m in result.messages] == [m.text for m in history]
    assert not any(m.cleared for m in result.messages if m.failed or m.role != "tool")
    assert clear_tool_results(result.messages, keep_last).cleared == {}


def test_clearing_goes_oldest_first_and_keeps_only_the_newest_pointers():
    history = results(8, 100)
    result = ClearResults(pointers=2)(history, 1000)
    assert result.cleared == {each.id: each.text for each in history[:5]}
    assert ids(result) == [4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Compactor(0.3, 0.5), "above the trigger"),
        (lambda: DropOldest(math.nan), "trigger is a share"),
        (lambda: Compactor(summary_share="10%"), "summary_share must be"),
        (lambda: ClearResults()([], 0), "budget must be at least 1"),
        (lambda: DropOldest()([], 9, taken=-1), "taken must not be negative"),
        (lambda: compact_history([], -1), "keep_last"),
        (lambda: compact_history([], summarise="short"), "summarise must be a function"),
        (lambda: compact_history(results(1) * 2), "duplicate message id 1"),
        (lambda: compact_history([{"role": "user"}]), "must be Message, not dict"),
        (lambda: Message(1, "summary", "", source_message_ids="ab"), "source_message_ids"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize(("budget", "kept"), [(12, [1, 4]), (6, [4])])
def test_where_clearing_is_not_enough_failures_are_dropped_last(budget, kept):
    history = [Message(n, "assistant", "a b c d", failed=n == 1) for n in range(1, 5)]
    result = ClearResults()(history, budget, counter=count_words)
    assert [each.id for each in result.messages] == kept


def chat(*turns):
    return [Message(n, role, padded(f"{role} {n}", size)) for n, (role, size) in enumerate(turns)]


@pytest.mark.parametrize("policy", [Compactor(), ClearResults(), DropOldest()])
def test_a_policy_counts_by_script(policy):
    history = [Message(n, "tool", "客户要求尽快处理这个订单。" * 8) for n in range(20)]
    assert size(policy(history, 1000).messages) <= 1000 < size(history)


turns = st.tuples(st.sampled_from(["user", "assistant", "tool"]), st.sampled_from([5, 40, 250]))


@pytest.mark.parametrize("policy", [Compactor(primers=0), Compactor(primers=1), ClearResults()])
@examples(30)
@given(st.lists(turns, min_size=10, max_size=30))
def test_in_a_loop_the_users_words_stay_while_they_fit_and_a_loss_is_reported(policy, turns):
    history, said, lost = (), [], []
    for message in chat(*turns):
        said += [message] if message.role == "user" else []
        result = policy([*history, message], 1500)
        history, lost = result.messages, [*lost, *result.lost_user_ids]
        assert [each.id for each in said if each not in history] == sorted(lost)
        assert size(history) <= 1500
        assert size(said) > 700 or not lost


@pytest.mark.parametrize("policy", [Compactor(primers=0), ClearResults()])
def test_a_long_request_and_the_reply_that_is_answered_outlive_the_rest(policy):
    history = chat(("tool", 300), ("user", 500), *[("assistant", 100)] * 5, ("user", 9))
    assert [n for n in ids(policy(history, 1000)) if isinstance(n, int)] == [1, 6, 7]


@pytest.mark.parametrize("policy", [Compactor(primers=0), ClearResults()])
def test_one_huge_result_does_not_cost_the_users_words(policy):
    assert 0 in ids(policy(chat(("user", 300), ("assistant", 300), ("tool", 5000)), 1000))


def test_a_tools_output_in_the_users_role_is_not_the_users():
    history = [Message(n, "user", padded("ok", 300), tool="run") for n in range(4)]
    result = Compactor(primers=0)(history, 1000)
    assert (ids(result), result.lost_user_ids) == (["summary:0", 3], ())


def test_dropping_the_oldest_says_what_it_took_from_the_user():
    assert DropOldest()(chat(("user", 50), ("tool", 50), ("tool", 50)), 60).lost_user_ids == (0,)


def test_a_trimmed_summary_keeps_the_users_line_longest():
    lines = ["step 1: user said Never delete.", "step 2: assistant said I will look."]
    assert trim_summary("\n".join(lines), 8, count_words) == lines[0]


@pytest.mark.parametrize("between", ["\n", " "])
def test_an_overlong_summary_keeps_its_top(between):
    top = "## Rules\nNever set result=0 in production."
    written = between.join([top, *["It read one more file."] * 200])
    summary = Compactor(summarise=lambda _: written)(results(30), 1000).summary
    assert summary.startswith(top) and summary.endswith("…")
    assert 95 <= count_by_script(summary) <= 100


async def ask_a_model(messages):
    return "a summary"


def test_an_async_summariser_is_refused_and_not_taken_for_one_that_failed():
    for attempt in (
        lambda: Compactor(summarise=ask_a_model),
        lambda: compact_history([], summarise=partial(ask_a_model)),
        lambda: Compactor(summarise=lambda messages: ask_a_model(messages))(results(30), 1000),
    ):
        with pytest.raises(TypeError, match="summarise must not be async"):
            attempt()
