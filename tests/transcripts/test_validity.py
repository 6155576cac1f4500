"""A request that a vendor takes is still taken once it is fitted, whatever the budget."""

import base64
import contextlib
import json

import pytest

from transcripts import writers
from transcripts.sdk_types import check_types
from transcripts.test_counting_requests import png
from transcripts.vendors import anthropic_faults, anthropic_link_faults, faults, messages_of
from transcripts.writers import FILLER, FORMATS, anthropic, chat, fit_once, shop, size
from whatfits import ContextOverflowError, fit_transcript

IMAGE = base64.b64encode(png(200, 200)).decode()
THINKING = {"type": "thinking", "thinking": FILLER, "signature": "c2ln"}


def every_fit(data, ways=(False, True)):
    """Each different result, at every budget, with and without `stable`."""
    fits = {}
    for window in range(1, size(data) + 1):
        for stable in ways:
            with contextlib.suppress(ContextOverflowError):
                fitted = fit_transcript(data, window, stable=stable)
                assert fitted.used_tokens <= window
                fits[repr(fitted.data)] = fitted
    assert len(fits) > 5
    for fitted in fits.values():
        assert size(fitted.data) == fitted.used_tokens
        assert {each.code for each in fitted.warnings} <= {"user_words_lost"}
        yield fitted


def script():
    turns = shop(3, 3)
    turns[1] = "tools", [("w", {"text": FILLER * 5}, "Error: it is locked")]
    return turns


def rich_chat():
    data = chat(script())
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{IMAGE}"}}
    data[5]["content"] = [{"type": "text", "text": "This one."}, image]
    return data


def rich_responses():
    data = writers.responses(script())
    for item in data["input"]:
        if item.get("type") == "message":
            item["status"], item["content"][0]["annotations"] = "completed", []
    caller = {"caller": {"type": "program", "caller_id": "p"}}
    image = {"type": "input_image", "image_url": f"data:image/png;base64,{IMAGE}"}
    data["input"][1:1] = [
        {"type": "program", "id": "pr", "call_id": "p", "code": "await a()", "fingerprint": ""},
        {"type": "function_call", "call_id": "q", "name": "a", "arguments": "{}", **caller},
        {"type": "function_call_output", "call_id": "q", "output": [image], **caller},
        {
            "type": "program_output",
            "id": "po",
            "call_id": "p",
            "result": FILLER * 3,
            "status": "completed",
        },
    ]
    return data


def rich_gemini():
    data = writers.gemini(script())
    data["contents"][4]["parts"].append({"inlineData": {"mimeType": "image/png", "data": IMAGE}})
    return data | {"model": "gemini-2.5-pro"}


def rich_bedrock():
    data = writers.bedrock(script())
    data["messages"][4]["content"].append(
        {"image": {"format": "png", "source": {"bytes": png(99, 99)}}}
    )
    for message in data["messages"][1::2]:
        reasoning = {"reasoningText": {"text": FILLER, "signature": "c2ln"}}
        message["content"].insert(0, {"reasoningContent": reasoning})
    return data


def rich_pydantic_ai():
    data = writers.pydantic_ai(script())
    data[4]["parts"][0]["content"] = [
        "See.",
        {"kind": "binary", "media_type": "image/png", "data": png(99, 99)},
    ]
    return data


@pytest.mark.slow
@pytest.mark.parametrize(
    "write", [rich_chat, rich_responses, rich_gemini, rich_bedrock, rich_pydantic_ai]
)
def test_the_vendors_sdk_takes_every_fit_and_its_rules_hold(write):
    data = write()
    for fitted in every_fit(data):
        check_types(fitted.format, messages_of(fitted.data))
        assert faults(fitted.format, fitted.data, data) == []
        types = [each.get("type") for each in messages_of(fitted.data)]
        assert (
            types.count("program")
            == types.count("program_output")
            >= ('"p"' in json.dumps(fitted.data, default=str))
        )


@pytest.mark.parametrize(
    "format", ["anthropic", "openai-chat", "openai-responses", "gemini", "bedrock-converse"]
)
def test_the_check_of_types_can_fail(format):
    with pytest.raises(Exception, match=r"(?i)validation"):
        check_types(format, [{"role": "user", "content": [{"type": "text", "text": 7}]}])


def with_thinking():
    data = anthropic([*script(), ("tools", [("z", {}, FILLER * 3)])])
    for message in data["messages"][1::2]:
        blocks = message["content"]
        message["content"] = [THINKING, *(blocks if isinstance(blocks, list) else [])]
    return data


def with_a_server_tool():
    data = anthropic(
        [
            ("user", "Go."),
            *(("tools", [(id, {}, FILLER * 3)]) for id in "ab"),
            ("reply", ""),
            *shop(1, 3),
        ]
    )
    messages, caller = data["messages"], {"type": "code_execution_20250825", "tool_id": "srv"}
    for message in messages[1:4:2]:
        message["content"][0]["caller"] = caller
    ran = {"type": "server_tool_use", "id": "srv", "name": "code_execution", "input": {}}
    messages[1]["content"].insert(0, ran)
    result = {
        "type": "code_execution_result",
        "stdout": "",
        "stderr": "",
        "return_code": 0,
        "content": [],
    }
    messages[5]["content"] = [
        {"type": "code_execution_tool_result", "tool_use_id": "srv", "content": result}
    ]
    return data


def with_system_messages():
    data = anthropic(script())
    for at in (11, 9, 5):
        data["messages"].insert(at, {"role": "system", "content": "Be briefer."})
    return data


def with_citations():
    def document(title):
        source = {"type": "text", "media_type": "text/plain", "data": FILLER}
        return [{"type": "document", "title": title, "source": source}]

    def citation(n, title):
        span = {"type": "char_location", "start_char_index": 0, "end_char_index": 3}
        return span | {"cited_text": "The", "document_index": n, "document_title": title}

    data = anthropic(script())
    messages = data["messages"]
    messages[4]["content"], messages[8]["content"] = document("A"), document("B")
    for at, cited in ((7, [citation(0, "A")]), (11, [citation(0, "A"), citation(1, "B")])):
        messages[at]["content"] = [{"type": "text", "text": "So it says.", "citations": cited}]
    return data


@pytest.mark.parametrize(
    "write", [with_thinking, with_a_server_tool, with_system_messages, with_citations]
)
def test_anthropics_rules_hold_at_every_budget(write):
    # A stable cut keeps thinking that was signed over its earlier cuts. test_loops.py checks that.
    data, ways = write(), [False] if write is with_thinking else [False, True]
    for fitted in every_fit(data, ways):
        messages = fitted.data["messages"]
        check_types("anthropic", messages)
        assert anthropic_faults(messages) + anthropic_link_faults(messages, data["messages"]) == []
        assert all(each["content"] for each in messages)


def test_thinking_stays_if_only_what_follows_it_is_cut():
    data = anthropic([("user", "Go."), ("tools", [("a", {}, FILLER * 40)])])
    data["messages"][1]["content"].insert(0, THINKING)
    assert fit_transcript(data, 150).data["messages"][1] == data["messages"][1]


def test_thinking_that_is_pinned_or_left_to_the_vendor_stays():
    data = with_thinking()
    pinned = fit_transcript(data, 300, pins=[13])
    assert [(w.code, w.values["index"]) for w in pinned.warnings] == [("thinking_invalidated", 13)]
    data["thinking"] = {
        "type": "adaptive",
        "block_binding": {"prefix_mismatch_behavior": "drop_block"},
    }
    fitted = fit_transcript(data, 300, stable=True)
    assert fitted.data["messages"][-2] == data["messages"][-2] and not fitted.warnings


@pytest.mark.parametrize("signed", [{"extras": {"signature": "c2ln"}}, {"signature": "c2ln"}])
def test_langchains_signed_reasoning_is_taken_out_too(signed):
    data = writers.langchain(shop(3))
    data[-2]["content"] = [{"type": "reasoning", "reasoning": "Hm.", **signed}, "On its way."]
    assert fit_once(data, size(data) - 200).data[-2]["content"] == ["On its way."]


def test_a_compaction_block_is_required_and_what_precedes_it_is_free():
    summary = {
        "role": "assistant",
        "content": [{"type": "compaction", "content": "So far: little."}],
    }
    after, before = [summary, *anthropic(script())["messages"]], anthropic(shop(5))["messages"]
    assert size([*before, *after]) == size(after)
    assert all(summary in each.data for each in every_fit([*before[:1], *after]))


def test_a_finished_latest_round_goes_rather_than_overflow():
    data = with_a_server_tool()
    del data["messages"][7:]
    assert fit_transcript(data, 60).data["messages"] == data["messages"][::6]


@pytest.mark.parametrize("write", [writers.sharegpt, writers.bedrock])
def test_speakers_still_take_turns(write):
    talk = [(("user", "reply")[n % 2], FILLER * (1 + n % 2) + str(n)) for n in range(8)]
    data = write(talk)
    assert all(faults(FORMATS[write], each.data, data) == [] for each in every_fit(data))


def test_a_log_that_ends_on_a_call_gets_a_milder_note():
    (warning,) = fit_transcript(chat(shop(2))[:7], 999).warnings
    assert warning.code == "ends_on_call" and "invalid" not in warning.message
