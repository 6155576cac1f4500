"""Whole loops, against a vendor that checks signatures and counts in its own way."""

import json
from math import ceil

import pytest

from transcripts.writers import FILLER, anthropic, bedrock, chat, gemini, responses, size
from whatfits import count_by_script, fit_transcript

BREAKPOINT = {"type": "ephemeral"}


def result(n):
    return f"Record {n}. {FILLER * 20}"


def run(count):
    return [("user", "Go."), *(("tools", [(f"c{n}", {"n": n}, result(n))]) for n in range(count))]


def thinking_loop(model, window=3000):
    """Yields each request, and the one before it. A signature is the prefix that it was made on."""
    history, last = anthropic(run(0))["messages"], []
    for n in range(30):
        whole = {"model": model, "messages": history}
        fitted = fit_transcript(whole, window)
        sent = fitted.data["messages"]
        assert not fitted.warnings
        yield sent, last
        call, answer = anthropic(run(n + 1))["messages"][-2:]
        signature = str(hash(json.dumps(sent)))
        call["content"].insert(0, {"type": "thinking", "thinking": "Hm.", "signature": signature})
        history, last = [*history, call, answer], sent


def test_thinking_is_sent_back_exactly_while_it_is_valid():
    kept = 0
    for sent, last in thinking_loop("claude-opus-5-5"):
        for n, message in enumerate(sent):
            if message["role"] == "assistant" and "signature" in message["content"][0]:
                assert message["content"][0]["signature"] == str(hash(json.dumps(sent[:n])))
        if last and sent[: len(last)] == last:
            assert sent[-2]["content"][0]["type"] == "thinking"
            kept += 1
    assert kept >= 20


def test_a_model_that_does_not_bind_thinking_always_gets_the_open_turns():
    for sent, last in thinking_loop("claude-sonnet-4-5"):
        assert not last or sent[-2]["content"][0]["type"] == "thinking"


def test_thinking_goes_if_the_usage_shows_that_it_was_signed_over_an_uncut_history():
    messages = anthropic(run(30))["messages"]
    for n in range(1, len(messages), 2):
        counted = size({"system": "", "messages": messages[:n]})
        messages[n]["content"].insert(0, {"type": "thinking", "thinking": "Hm.", "signature": "s"})
        messages[n]["usage"] = {"input_tokens": counted, "output_tokens": 30}
    assert "signature" not in json.dumps(fit_transcript(messages, 3000).data)


@pytest.mark.parametrize("write", [gemini, chat])
def test_a_signed_call_is_never_rewritten(write):
    script = run(12)
    script[1] = "tools", [("w", {"text": FILLER * 6}, "Saved.")]
    data = write(script)
    if write is gemini:
        signed = data["contents"][1]["parts"][0]
        signed["thoughtSignature"] = "c2lnbmVk"
    else:
        signed = data[2]["tool_calls"][0]
        signed["extra_content"] = {"google": {"thought_signature": "c2lnbmVk"}}
    texts = [json.dumps(fit_transcript(data, window).data) for window in range(500, 3000, 250)]
    assert {json.dumps(signed) in text for text in texts if "c2lnbmVk" in text} == {True}


def with_breakpoint(write, count):
    data = write(run(count))
    if write is anthropic:
        data["messages"][2]["content"][0]["cache_control"] = BREAKPOINT
    elif write is bedrock:
        data["messages"][2]["content"].append({"cachePoint": {"type": "default"}})
    elif write is chat:
        data[3]["content"] = [{"type": "text", "text": result(0), "cache_control": BREAKPOINT}]
    else:
        block = {"type": "input_text", "text": result(0), "prompt_cache_breakpoint": {"mode": "x"}}
        data["input"][3]["output"] = [block]
    return data


@pytest.mark.parametrize("write", [anthropic, bedrock, chat, responses])
def test_a_breakpoint_moves_on_when_its_round_is_dropped(write):
    data = with_breakpoint(write, 60)
    for stable in (True, False):
        text = json.dumps(fit_transcript(data, 1200, stable=stable).data)
        assert '"c0"' not in text and text.lower().count("cache") == 1


def test_a_breakpoint_stays_when_a_mark_replaces_its_block():
    data = anthropic(run(3))
    image = {"type": "image", "source": {"type": "base64", "data": ""}, "cache_control": BREAKPOINT}
    data["messages"][2]["content"][0]["content"] = [image]
    [block] = fit_transcript(data, 2000).data["messages"][2]["content"]
    assert block["cache_control"] == BREAKPOINT and "[image removed]" in str(block)


@pytest.mark.parametrize(
    ("scale", "unseen", "hidden"), [(1.4, 0, 0), (1, 1500, 0), (1.3, 400, 300)]
)
def test_recorded_usage_keeps_a_loop_within_the_vendors_own_count(scale, unseen, hidden):
    history, counts = [{"type": "human", "content": "Go."}], []
    for n in range(40):
        fitted = fit_transcript(history, 5000)
        results = (each["content"] for each in fitted.data if each["type"] != "ai")
        texts = sum(count_by_script(each) + 18 for each in results)
        thoughts = json.dumps(fitted.data).count("signature")
        counts.append(ceil(scale * texts) + unseen + hidden * thoughts)
        assert n < 3 or 0.9 < fitted.used_tokens / counts[-1] < 1.45
        thinking = [{"type": "thinking", "thinking": "", "signature": "s"}] if hidden else ""
        usage = {"input_tokens": counts[-1], "output_tokens": 10 + hidden}
        call = {"id": f"c{n}", "name": "find", "args": {}}
        history += [
            {"type": "ai", "content": thinking, "tool_calls": [call], "usage_metadata": usage},
            {"type": "tool", "tool_call_id": f"c{n}", "content": result(n)},
        ]
    assert 4000 < max(counts) <= 5000


def test_an_earlier_calls_longer_prompt_does_not_end_the_run():
    data = {
        "tools": [{"name": "find"}],
        "messages": chat([*run(1), ("reply", "So."), ("user", FILLER * 99)]),
    }
    data["messages"][2]["usage"] = {"input_tokens": 3000}
    assert fit_transcript(data, 3200).data["messages"][-1] == data["messages"][-1]


def test_the_usage_of_a_turn_that_ran_the_vendors_search_is_not_taken_for_the_requests():
    ran = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}
    data = chat([("user", "Go."), ("reply", [ran]), ("user", "And?")])
    before = size(data)
    data[2]["usage"] = {"input_tokens": 3000, "output_tokens": 50}
    assert size(data) == before


def reasoning(model, encrypted, is_over=False):
    data = responses(run(1) + [("reply", "So."), ("user", "And?")] * is_over) | {"model": model}
    data["input"][1]["encrypted_content"] = encrypted
    return fit_transcript(data, 10**6).decisions[2].cost


def test_hidden_reasoning_without_usage_is_estimated_high():
    long = "gAAAAB" + "aZ9" * 3000
    assert 1700 < reasoning("gpt-5", long) < 2200 and reasoning("gpt-5", "gAAAAB") >= 800
    assert reasoning("gpt-5", long, is_over=True) < 10 < reasoning("gpt-5.6", long, is_over=True)


def test_a_guess_alone_never_refuses_a_request():
    data = responses(run(3)) | {"model": "gpt-5"}
    fitted = fit_transcript(data, 500)
    assert fitted.used_tokens <= 500 and fitted.data["input"][-1] == data["input"][-1]


@pytest.mark.parametrize(
    ("model", "scale"),
    [("gpt-4o", 1), ("claude-sonnet-4-5", 1.1), ("us.anthropic.claude-opus-4-8", 1.5)],
)
def test_the_estimate_follows_the_models_tokenizer_and_another_counter_does_not(model, scale):
    data = {"model": model, "messages": chat([("user", FILLER * 99)])}
    assert size(data) == pytest.approx(scale * size(data["messages"]), rel=0.01)
    assert size(data, counter=len) == size(data["messages"], counter=len)
