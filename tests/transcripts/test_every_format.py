"""What must hold for any conversation, in any format, at any budget."""

import contextlib
import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import examples
from transcripts.vendors import faults, messages_of
from transcripts.writers import FILLER, FORMATS, SYSTEM, chat, langchain, shop
from whatfits import (
    ContextBudget,
    ContextOverflowError,
    TranscriptError,
    count_by_script,
    count_chars,
    count_words,
    fit_transcript,
    load_transcript,
)

PLENTY = 10**9
every_format = pytest.mark.parametrize("write", FORMATS, ids=lambda write: write.__name__)

WORDS = [
    FILLER * 3,
    "ORD-17",
    "/a/b.py",
    "订单已发货",
    "👩‍👩‍👧",
    "\ud83d",
    "<|endoftext|>",
    '{"a": "1 b"}',
]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
calls = st.tuples(st.sampled_from("ab"), st.fixed_dictionaries({"q": texts}), texts)
turns = st.one_of(
    st.tuples(st.sampled_from(["user", "reply"]), texts),
    st.tuples(st.just("tools"), st.lists(calls, min_size=1, max_size=3)),
)


@every_format
@examples(40)
@given(
    turns=st.lists(turns, max_size=10),
    share=st.floats(0.02, 1),
    counter=st.sampled_from([count_by_script, count_chars, count_words]),
    stable=st.booleans(),
)
def test_the_result_is_within_budget_valid_and_accounted_for(write, turns, share, counter, stable):
    data = write([("user", "The first task."), *turns])
    before = copy.deepcopy(data)
    window = max(1, int(share * fit_transcript(data, PLENTY, counter=counter).used_tokens))
    try:
        fitted = fit_transcript(data, window, counter=counter, stable=stable)
    except ContextOverflowError as error:
        assert error.shortfall > 0
        window = error.required_tokens  # What it asks for must then be enough.
        fitted = fit_transcript(data, window, counter=counter, stable=stable)
    assert data == before
    recounted = fit_transcript(fitted.data, PLENTY, counter=counter)
    assert recounted.used_tokens == fitted.used_tokens <= window
    lost = [each.key for each in fitted.decisions if each.cause in ("user_cut", "user_dropped")]
    assert [(w.code, str(w.values["index"])) for w in fitted.warnings] == [
        ("user_words_lost", key) for key in lost
    ]
    assert faults(FORMATS[write], fitted.data, data) == []
    assert "The first task." in json.dumps(fitted.data)

    decisions = [each for each in fitted.decisions if each.key.isdigit()]
    pairs = zip(messages_of(data), decisions, strict=True)
    staying = [(old, each) for old, each in pairs if each.status != "dropped"]
    for (old, decision), new in zip(staying, messages_of(fitted.data), strict=True):
        is_same = old | {"parentUuid": 0} == new | {"parentUuid": 0}
        assert is_same == (decision.outcome == "unchanged")
        assert decision.reason


@every_format
def test_it_is_detected_and_comes_back_equal_on_an_exact_fit(write):
    data = write(shop())
    total = fit_transcript(data, PLENTY).used_tokens
    fitted = fit_transcript(data, ContextBudget(total + 50, 50))
    assert (fitted.format, fitted.data, fitted.warnings) == (FORMATS[write], data, ())
    assert fit_transcript(data, ContextBudget(total + 50, 51)).data != data


@every_format
def test_at_35_percent_of_its_size_every_id_and_the_required_text_survive(write):
    data = write(shop())
    fitted = fit_transcript(data, fit_transcript(data, PLENTY).used_tokens * 35 // 100)
    text = json.dumps(fitted.data)
    assert all(f"/depot/ORD-440{n}.pdf" in text and f"1{n}.5" in text for n in range(6))
    assert "I am customer C-90817." in text and "What about number 6?" in text
    assert (SYSTEM in text) == (SYSTEM in json.dumps(data))
    if isinstance(data, dict):
        others = [name for name in data if data[name] is not messages_of(data)]
        assert [*fitted.data] == [*data] and all(fitted.data[n] == data[n] for n in others)


@every_format
def test_its_messages_are_read_as_a_bare_list_and_as_json_lines(write):
    messages = messages_of(write(shop()))
    file = load_transcript("\n".join(map(json.dumps, messages)))
    fitted = fit_transcript(file.data, 700)
    assert fitted == fit_transcript(messages, 700) and fitted.format == FORMATS[write]
    assert [json.loads(line) for line in file.dump(fitted.data).splitlines()] == fitted.data


@every_format
def test_roles_in_another_case_give_the_same_decisions(write):
    def shout(fields):
        names = {"role", "from"} | ({"type"} if write is langchain else set())
        return {k: v.upper() if k in names else v for k, v in fields.items()}

    data = write(shop())
    shouted = json.loads(json.dumps(data), object_hook=shout)
    assert fit_transcript(shouted, 700).decisions == fit_transcript(data, 700).decisions


def test_each_conversation_of_a_data_set_is_fitted_by_itself():
    long, short = chat(shop()), chat(shop(0))
    fitted = fit_transcript([{"id": 1, "messages": long}, {"body": {"messages": short}}], 600)
    alone = fit_transcript(long, 600)
    assert fitted.data == [{"id": 1, "messages": alone.data}, {"body": {"messages": short}}]
    assert (fitted.used_tokens, fitted.decisions[-1].key) == (alone.used_tokens, "1:1")


JUNK = [None, 0, True, "", "tool", FILLER * 9, [], {}, [None], [[]], {"type": []}, [{"type": {}}]]


def _places(value):
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield value, step
            yield from _places(value[step])


@every_format
@examples(80)
@given(random=st.randoms(use_true_random=True))
def test_damage_anywhere_gives_a_result_or_our_own_error(write, random):
    data = json.loads(json.dumps(write(shop(2))))
    for holder, step in random.sample([*_places(data)], 2):
        holder[step] = copy.deepcopy(random.choice(JUNK))
    window = random.choice([150, 300, 500])
    with contextlib.suppress(TranscriptError, ContextOverflowError):
        assert fit_transcript(data, window, stable=random.random() < 0.3).used_tokens <= window


@pytest.mark.parametrize(
    ("message", "format"),
    [
        ({"type": "message", "role": "assistant", "content": [{"type": "thinking"}]}, "anthropic"),
        (
            {"type": "message", "role": "user", "content": [{"type": "input_text"}]},
            "openai-responses",
        ),
        ({"type": "HumanMessage", "content": "Hi"}, "langchain"),
        ({"type": "chat", "data": {"role": "user", "content": "Hi"}}, "langchain"),
        ({"type": "text", "role": "user", "content": "Hi"}, "openai-chat"),
    ],
)
def test_a_type_alone_does_not_decide_the_format(message, format):
    assert fit_transcript([message], 99).format == format


def test_a_list_of_other_things_is_not_taken_for_messages():
    with pytest.raises(TranscriptError, match="none of its records has “role”"):
        fit_transcript([{"type": "Feature", "geometry": None}], 99)


@pytest.mark.parametrize(
    ("budget", "counter"), [("99", len), (True, len), (99, "words"), (99, str.split)]
)
def test_a_wrong_budget_or_counter_is_named(budget, counter):
    with pytest.raises(TypeError, match=r"(budget|counter) must be"):
        fit_transcript([], budget, counter=counter)
