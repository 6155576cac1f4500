"""`stable=True`, called before every request of a loop."""

import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import examples
from transcripts.vendors import messages_of
from transcripts.writers import (
    FILLER,
    anthropic,
    bedrock,
    chat,
    gemini,
    langchain,
    pydantic_ai,
    responses,
    shop,
    size,
    without_sizes,
)
from whatfits import ContextOverflowError, count_by_script, fit_transcript
from whatfits.transcripts.conversations import find_conversations, read_conversation
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.incremental import IncrementalFitter
from whatfits.transcripts.loop import call_positions, request_at, size_after, stable_call_sizes


def run(rounds, filler=8):
    calls = [(f"c{n}", {"n": n}, f"{FILLER * filler}See ORD-{7000 + n}.") for n in range(rounds)]
    return [("user", "Check every order."), *(("tools", [each]) for each in calls)]


def requests(write, script, window, stable=True):
    """Each goes through JSON, so that nothing can be remembered by an object's identity."""
    ends = [n + 1 for n, (kind, _) in enumerate(script) if kind != "reply"]
    histories = (json.loads(json.dumps(write(script[:end]))) for end in ends)
    return [fit_transcript(each, window, stable=stable).data for each in histories]


def cuts(sent):
    pairs = pairwise(map(messages_of, sent))
    return [n for n, (a, b) in enumerate(pairs, start=1) if b[: len(a)] != a]


def test_it_cuts_seldom_where_a_fresh_fit_cuts_at_every_call():
    stable, fresh = (requests(chat, run(40), 2400, each) for each in (True, False))
    assert len(cuts(fresh)) > 20 and len(cuts(stable)) <= 5
    assert all(f"ORD-{7000 + n}" in json.dumps(stable[-1]) for n in range(40))


exchanges = st.one_of(
    st.integers(0, 30).map(
        lambda n: [("tools", [("a", {"q": FILLER * (n % 7)}, FILLER * n + f"X-{n}1")])]
    ),
    st.integers(1, 6).map(lambda n: [("reply", FILLER * n), ("user", f"And Y-{n}2? {FILLER}")]),
)


@pytest.mark.parametrize("write", [chat, anthropic, responses, gemini, bedrock])
@examples(15)
@given(exchanges=st.lists(exchanges, min_size=6, max_size=16), window=st.integers(250, 900))
def test_it_only_appends_until_the_next_message_would_not_fit(write, exchanges, window):
    script = [*run(1), *(turn for each in exchanges for turn in each)]
    sent = requests(write, script, window)
    ends = [n + 1 for n, (kind, _) in enumerate(script) if kind != "reply"]
    whole = [size(write(script[:end])) for end in ends]
    for n in cuts(sent):
        assert size(sent[n - 1]) + whole[n] - whole[n - 1] > window
    assert max(map(size, sent)) <= window


def test_its_work_grows_no_faster_than_the_history():
    def counted(rounds):
        lengths = []

        def counter(text):
            lengths.append(len(text))
            return count_by_script(text)

        fit_transcript(chat(run(rounds)), 1500, counter=counter, stable=True)
        return sum(lengths)

    small, medium, large = map(counted, (200, 400, 600))
    assert large - medium < 1.1 * (medium - small)


def test_a_call_that_could_not_have_fitted_does_not_stop_later_ones():
    script = [
        *run(3),
        ("reply", "Yes?"),
        ("user", FILLER * 99),
        ("reply", "Too long."),
        ("user", "So?"),
    ]
    with pytest.raises(ContextOverflowError):
        fit_transcript(chat(script[:-2]), 600, stable=True)
    fitted = fit_transcript(chat(script), 600, stable=True)
    assert fitted.used_tokens <= 600 and "ORD-7000" in json.dumps(fitted.data)


def test_pins_hold_through_every_cut():
    data = chat(run(30))
    assert data[5] in fit_transcript(data, 900, pins=[5], stable=True).data


def test_fitting_its_own_output_again_keeps_ids_and_failures():
    """Some frameworks keep only what was sent."""
    script = run(30)
    script[1] = "tools", [("c0", {}, f"{FILLER * 8}\nError: the disk is full")]
    whole, kept = chat(script), []
    for start, end in pairwise([0, *range(4, len(whole) + 1, 2)]):
        kept = fit_transcript(kept + whole[start:end], 2000, stable=True).data
    assert without_sizes(kept[3]["content"]) == "[shortened] Error: the disk is full"
    assert all(f"ORD-{7000 + n}" in json.dumps(kept) for n in range(1, 30))


def test_the_bill_in_one_pass_is_that_of_fitting_each_call_by_itself():
    fitter = Fitter(read_conversation(find_conversations(chat(shop(12)))[0]), count_by_script)
    sent = [request_at(fitter, at, 900, (), stable=True) for at in call_positions(fitter)]
    assert [*stable_call_sizes(fitter, 900, ())] == [size_after(*p) for p in pairwise([[], *sent])]


@pytest.mark.parametrize("write", [langchain, responses, pydantic_ai])
@examples(15)
@given(exchanges=st.lists(exchanges, min_size=6, max_size=16), window=st.integers(1200, 3500))
def test_a_hook_that_reads_only_new_messages_gives_the_same_requests(write, exchanges, window):
    fitter, script = IncrementalFitter(window, count_by_script, ()), run(1)
    for n, exchange in enumerate(exchanges):
        script += exchange
        messages = messages_of(write(script))
        name = "input" if write is responses else "messages"
        for at, each in enumerate(messages):
            if each.get("type") == "ai":
                each["usage_metadata"] = {"input_tokens": 90 * at, "output_tokens": 9}
        # Two conversations take turns, and the tools change once.
        for model in ("gpt-5", "claude-opus-5-5"):
            fields = {"model": model, "instructions": "Be brief." * (1 + n // 9)}
            whole = fit_transcript({**fields, name: messages}, window)
            assert fitter.fit(fields, name, messages) == (whole.data[name], list(whole.warnings))


def test_a_hook_counts_each_text_once_and_notices_one_that_is_edited_in_place():
    counted = []

    def counter(text):
        counted.append(text)
        return count_by_script(text)

    fitter, history = IncrementalFitter(1500, counter, ()), langchain(run(30))
    for end in range(2, len(history) + 1, 2):
        sent, _ = fitter.fit({}, "messages", history[:end])
    assert counted.count(history[5]["content"]) == 1 and "ORD-7001" in str(sent)
    history[5]["content"] = "Redacted."
    sent, _ = fitter.fit({}, "messages", [*history, *langchain(run(31))[-2:]])
    assert "ORD-7001" not in str(sent)


def test_a_huge_result_does_not_make_every_later_turn_a_cut():
    talk = [turn for n in range(20) for turn in (("reply", FILLER * 2), ("user", f"And {n}?"))]
    assert len(cuts(requests(chat, [*run(1, filler=55), *talk], 1000))) <= 2
