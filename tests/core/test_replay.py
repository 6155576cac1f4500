import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import keys
from whatfits import (
    CACHE_PRESETS,
    CacheTerms,
    Checkpoint,
    ClearResults,
    Compaction,
    Compactor,
    ContextBudget,
    Document,
    DropOldest,
    Limits,
    Loss,
    Message,
    Policy,
    Script,
    ScriptedStep,
    Session,
    Tool,
    compact_history,
    items_with_fact,
    padded,
    replay,
)
from whatfits.core.replay import losses

SPEC, GOAL, FIXED = padded("spec", 80), padded("goal of ticket_9", 20), 100


def script(count, changes=None, **more):
    """Steps of 100 tokens. Step n states the id `row_n`, and the plain word `ok`."""
    steps = [ScriptedStep(padded(f"row_{n} ok", 100)) for n in range(1, count + 1)]
    for number, fields in (changes or {}).items():
        steps[number - 1] = replace(steps[number - 1], **fields)
    return Script(SPEC, GOAL, steps, **more)


def policy(window=100_000, **more):
    return Policy(ContextBudget(window), **more)


def blame(run):
    return [(loss.lost_at, loss.cause) for loss in run.lost]


def with_event(run, event):
    return [call.step for call in run.calls if event in call.events]


@pytest.mark.parametrize("n", [1, 2, 50])
def test_sending_everything_grows_with_the_square(n):
    run = replay(script(n), policy())
    assert run.tokens == run.cost == n * FIXED + n * (n + 1) // 2 * 100


def test_a_call_that_overflows_is_not_sent():
    run = replay(script(9), policy(400))
    assert (run.stop_reason, run.peak, run.unsent.tokens) == ("overflow", 400, 500)
    assert run.checkpoint.steps_taken == 3


def test_the_cache_reads_the_last_call_and_writes_the_new_step():
    terms = CacheTerms(min_prefix=0)
    assert [call.cost for call in replay(script(3), policy(cache=terms)).calls] == [250, 145, 155]
    stamped = replay(script(3), policy(cache=terms, timestamp="top"))
    assert (stamped.cached, [call.broke_at for call in stamped.calls]) == (0, [None, 0, 0])


def test_only_what_was_cached_can_expire():
    slow = script(4, {n: {"seconds": 300} for n in (2, 4)})
    assert with_event(replay(slow, policy(cache=CacheTerms(min_prefix=300))), "expired") == [4]


@pytest.mark.parametrize(("mode", "cached"), [("mask", 205), ("remove", 80)])
def test_removing_a_tool_breaks_the_prefix_and_masking_does_not(mode, cached):
    task = script(2, {2: {"disables": ("ssh",)}}, tools=[Tool("ssh", "Log in now.")])
    assert replay(task, policy(cache=CacheTerms(0), disabled_tools=mode)).cached == cached


def test_a_run_resumed_from_json_alone_repeats_no_step():
    task = script(6, {1: {"note": "row_1"}, 2: {"failed": True}, 6: {"needs": ("row_1",)}})
    first = replay(task, policy(scratchpad=True, max_steps=3))
    second = replay(task, policy(), Checkpoint.from_json(first.checkpoint.to_json()))
    assert first.stop_reason == "step_limit"
    assert [call.step for call in first.calls + second.calls] == [1, 2, 3, 4, 5, 6]
    assert (second.steps_skipped, second.lost, with_event(second, "resumed")) == (3, (), [4])


def test_an_interruption_loses_what_was_not_written_down():
    task = script(3, {3: {"needs": ("row_1",)}}, interrupt_after=2)
    assert blame(replay(task, policy())) == [(3, "interrupted")]
    again = replay(task, policy(resume="restart"))
    assert ([call.step for call in again.calls], again.lost) == ([1, 2, 1, 2, 3], ())


@pytest.mark.parametrize("after", [3, 4])
def test_a_run_that_is_over_is_not_interrupted(after):
    assert replay(script(3, interrupt_after=after), policy()) == replay(script(3), policy())


def test_a_sub_agent_that_is_interrupted_never_reports():
    changes = {1: {"subtask": "Look."}, 2: {"subtask": "Look."}, 3: {"needs": ("row_1",)}}
    run = replay(script(3, changes, interrupt_after=1), policy(isolate=True))
    assert [(c.step, c.agent) for c in run.calls] == [
        (1, "sub-1"),
        (2, "sub-2"),
        (2, "main"),
        (3, "main"),
    ]
    assert blame(run) == [(2, "interrupted")]


def test_a_sub_agent_sees_nothing_of_the_parents_history():
    run = replay(script(2, {2: {"subtask": "Look.", "needs": ("row_1",)}}), policy(isolate=True))
    assert [item.content for item in run.calls[1].items] == [SPEC, "Look.", padded("row_2 ok", 100)]
    assert keys(run.calls[2].items) == ["spec", "goal", "step 1", "report 1"]
    assert blame(run) == [(2, "other_window")]


def test_the_parent_has_its_goal_even_before_its_first_call():
    run = replay(script(1, {1: {"subtask": "Look.", "needs": ("ticket_9",)}}), policy(isolate=True))
    assert blame(run) == [(1, "other_window")]


def test_what_a_report_omits_is_blamed_on_the_report():
    changes = {n: {"subtask": "Look."} for n in (2, 3, 4)}
    changes |= {1: {"subtask": "Look.", "missing": ("why",)}, 5: {"needs": ("row_1", "Open: why")}}
    run = replay(
        script(5, changes), policy(300, isolate=True, report_tokens=8, history=DropOldest())
    )
    assert blame(run) == [(4, "not_reported")]


@pytest.mark.parametrize("layer", ["session", "task", "agent"])
@pytest.mark.parametrize(
    ("mode", "calls", "reason"),
    [("hard", 2, "refused"), ("soft", 4, "finished"), ("approval", 3, "awaiting_approval")],
)
def test_each_mode_on_each_layer(layer, mode, calls, reason):
    run = replay(script(4), policy(limits=Limits(**{layer: 500}, mode=mode, approvals=1)))
    assert (len(run.calls), run.stop_reason) == (calls, reason)
    assert (run.unsent or run.calls[-1]).ruling.budget == layer


@pytest.mark.parametrize(("layer", "second"), [("session", "refused"), ("task", "finished")])
def test_only_the_sessions_budget_outlasts_a_task(layer, second):
    session = Session(policy(limits=Limits(**{layer: 500})))
    assert [session.play(script(2)).stop_reason for _ in range(2)] == ["finished", second]


def test_backpressure_shows_on_the_clock():
    limits = Limits(session=4000, already_spent=2800)
    run = replay(script(5), policy(200, history=DropOldest(), limits=limits))
    assert [call.at for call in run.calls] == pytest.approx([10, 20.05, 30.35, 41.1, 52.6])


def test_a_cleared_result_is_recalled_at_the_price_of_a_call():
    run = replay(script(8, {8: {"needs": ("row_1",)}}), policy(1000, history=ClearResults()))
    assert (run.lost, with_event(run, "recalling"), len(run.calls)) == ((), [8], 9)
    assert run.calls[-1].items[-1].content == padded("row_1 ok", 100)


def without(key):
    return lambda items, disabled, usable: [item for item in items if item.key != key]


def first_words(items, disabled, usable):
    return [replace(i, content=i.content[:5]) if i.key == "step 1" else i for i in items]


@pytest.mark.parametrize(
    ("fact", "options", "expected"),
    [
        ("row_1", {"history": DropOldest()}, (10, "oldest")),
        ("row_1 ok", {"history": Compactor(primers=0)}, (7, "summarised")),
        ("row_1", {"history": Compactor(primers=0, summary_share=0.05)}, (12, "summary_full")),
        ("row_1", {"history": ClearResults(pointers=1)}, (7, "oldest")),
        ("row_99", {"history": DropOldest()}, (14, "never_seen")),
        # The summary kept it, so the fault is with what dropped the summary, and the first time.
        (
            "row_1",
            {"history": Compactor(primers=0), "build_context": without("summary")},
            (7, "left_out"),
        ),
        # It had left the window long before it left the history.
        ("row_1", {"history": DropOldest(), "build_context": without("step 1")}, (1, "left_out")),
        ("row_1 ok", {"history": DropOldest(), "build_context": first_words}, (1, "shortened")),
        ("row_1", {"history": DropOldest(), "build_context": first_words}, (10, "oldest")),
    ],
)
def test_a_loss_is_blamed_on_what_removed_it(fact, options, expected):
    assert blame(replay(script(14, {14: {"needs": (fact,)}}), policy(1000, **options))) == [
        expected
    ]


@pytest.mark.parametrize(
    ("fetch", "tokens", "expected"),
    [((), 9, (2, "not_fetched")), (("faq",), 9, (2, "put_back")), (("faq",), 999, (1, "too_big"))],
)
def test_a_document_is_in_view_only_for_the_step_that_fetches_it(fetch, tokens, expected):
    documents = [Document("faq", "answers", padded("30 days", tokens))]
    task = script(2, {1: {"fetch": fetch}, 2: {"needs": ("30 days",)}}, documents=documents)
    assert replay(task, policy(500, documents="manifest")).lost == (
        Loss("30 days", 2, *expected, "doc:faq"),
    )


def test_a_note_that_is_not_read_was_not_fetched():
    task = script(2, {1: {"note": "超时"}, 2: {"needs": ("超时",)}})
    assert blame(replay(task, policy(scratchpad=True))) == [(2, "not_fetched")]


def test_explaining_many_losses_does_not_read_the_run_again_for_each(monkeypatch):
    searches = []
    monkeypatch.setattr(
        losses, "items_with_fact", lambda *args: searches.append(1) or items_with_fact(*args)
    )
    task = script(200, {n: {"needs": (f"row_{n // 2}",)} for n in range(20, 201)})
    assert len(replay(task, policy(300, history=DropOldest())).lost) == 91
    assert len(searches) < 400


@pytest.mark.parametrize(
    "shorten",
    [
        lambda ms: Compaction((Message("spec", "user", "Earlier work."), ms[-1])),
        lambda ms: Compaction((*(replace(m, text=m.text[:5]) for m in ms[:-1]), ms[-1])),
        lambda ms: compact_history(ms, 1, keep_first=max(0, len(ms) - 2)),
    ],
)
def test_a_history_policy_of_your_own_never_makes_two_keys_alike(shorten):
    run = replay(script(4), policy(history=lambda messages, *_, **__: shorten(messages)))
    assert run.stop_reason == "finished"
    assert all(len(set(keys(call.candidates))) == len(call.candidates) for call in run.calls)


facts = st.sampled_from(["row_1", "row_2", "超时", "\ud800"])
steps = st.builds(
    ScriptedStep,
    st.builds(padded, facts, st.integers(0, 120)),
    st.sampled_from(["", "ssh"]),
    needs=st.tuples(facts),
    failed=st.booleans(),
    seconds=st.sampled_from([0, 0.1, 400]),
    fetch=st.sampled_from([(), ("notes", "faq")]),
    note=st.sampled_from(["", "row_1"]),
    disables=st.sampled_from([(), (), ("ssh",)]),
    subtask=st.sampled_from(["", "", "Look."]),
)
scripts = st.builds(
    Script,
    st.just("Be exact."),
    st.just("Find it."),
    st.lists(steps, min_size=1, max_size=12),
    tools=st.just([Tool("ssh", "Log in.", examples=("ssh db",))]),
    documents=st.just([Document("faq", "answers", padded("row_2", 40))]),
    interrupt_after=st.none() | st.integers(1, 12),
)
policies = st.builds(
    Policy,
    st.builds(ContextBudget, st.integers(100, 500), st.integers(0, 20)),
    history=st.sampled_from([None, DropOldest(), Compactor(primers=1), ClearResults(pointers=2)]),
    documents=st.sampled_from(["preload", "manifest"]),
    top_k=st.sampled_from([None, 0]),
    scratchpad=st.booleans(),
    restate_goal=st.booleans(),
    timestamp=st.sampled_from(["none", "top", "end"]),
    cache=st.sampled_from([None, *(replace(t, min_prefix=9) for t in CACHE_PRESETS.values())]),
    isolate=st.booleans(),
    report_tokens=st.just(30),
    resume=st.sampled_from(["checkpoint", "restart"]),
)


@given(scripts, policies)
def test_any_replay_is_deterministic_within_budget_and_true_to_its_windows(task, choices):
    run = replay(task, choices)
    assert run == replay(task, choices)
    for call in run.calls:
        assert call.tokens == sum(choices.counter(item.content) for item in call.items)
        assert 0 <= call.cached <= call.tokens <= choices.budget.usable_input_tokens
        assert keys(call.decisions) == list(dict.fromkeys(keys(call.candidates)))
        absent = [fact for fact in call.needs if not items_with_fact(fact, call.items)]
        assert [loss.fact for loss in call.lost] == absent


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: script(0), "at least one step"),
        (lambda: script(1, {1: {"fetch": ("faq",)}}), "step 1 fetches 'faq'"),
        (lambda: script(1, {1: {"disables": ("ssh",)}}), "step 1 disables 'ssh'"),
        (lambda: script(1, tools=["ssh"]), "each of tools"),
        (lambda: script(1, documents=["faq"]), "each of documents"),
        (lambda: ScriptedStep("", seconds=math.inf), "seconds"),
        (lambda: ScriptedStep("", seconds=math.nan), "seconds"),
        (lambda: ScriptedStep("", needs=(" ",)), "needs must not hold an empty"),
        (lambda: policy(history=Compactor), "an object like Compactor"),
        (lambda: policy(isolate="no"), "isolate must be bool"),
        (lambda: policy(counter="words"), "counter must be a function"),
        (lambda: replay(script(1), policy(history=lambda m, *_, **__: m)), "policy returns"),
        (
            lambda: replay(script(1), policy(history=lambda m, *_, **__: compact_history(m, 0))),
            "keep the latest",
        ),
        (lambda: replay(script(1), policy(1, make_checkpoint=lambda *_: {})), "make_checkpoint"),
        (lambda: replay(script(1), policy(), Checkpoint("", completed=("a", "b"))), "past the"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
