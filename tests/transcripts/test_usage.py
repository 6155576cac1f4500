"""The vendor's own count of a call, in each shape in which it is recorded."""

import json
from base64 import b64encode

import pytest

from transcripts import writers
from whatfits.transcripts.conversations import find_conversations, read_conversation
from whatfits.transcripts.formats.shared.usage import find_usage
from whatfits.transcripts.model import Usage

ANTHROPIC = {
    "input_tokens": 100,
    "cache_read_input_tokens": 600,
    "cache_creation_input_tokens": 300,
    "output_tokens": 50,
}
BEDROCK = {
    "inputTokens": 100,
    "cacheReadInputTokens": 600,
    "cacheWriteInputTokens": 300,
    "outputTokens": 50,
}
WROTE, THOUGHT = Usage(1000, 50, None, 600, 300), Usage(1000, 50, 20, 600)


def dotted(prefix, figures):
    return {prefix + name: value for name, value in figures.items()}


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        (ANTHROPIC, WROTE),
        (BEDROCK, WROTE),
        (
            ANTHROPIC | {"cache_creation": {"ephemeral_1h_input_tokens": 200}},
            WROTE._replace(written_for_an_hour=200),
        ),
        ({**ANTHROPIC, "input_tokens": None, "prompt_tokens": 1000}, WROTE),
        (
            {"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 600}}
            | {"completion_tokens": 50, "completion_tokens_details": {"reasoning_tokens": 20}},
            THOUGHT,
        ),
        (
            {"input_tokens": 1000, "input_tokens_details": {"cached_tokens": 600}}
            | {"output_tokens": 50, "output_tokens_details": {"reasoning_tokens": 20}},
            THOUGHT,
        ),
        (
            {"promptTokenCount": 1000, "cachedContentTokenCount": 600}
            | {"candidatesTokenCount": 30, "thoughtsTokenCount": 20},
            THOUGHT,
        ),
        ({"input": 1000, "cached": 600, "output": 30, "thoughts": 20}, THOUGHT),
        (
            {"input": 400, "input_cached_tokens": 600, "output": 30, "output_reasoning_tokens": 20},
            THOUGHT,
        ),
        (
            {"input_tokens": 1000, "output_tokens": 50}
            | {"input_token_details": {"cache_read": 600, "ephemeral_5m_input_tokens": 300}},
            WROTE,
        ),
        (
            {"input_tokens": 1000, "cache_read_tokens": 600, "cache_write_tokens": 300}
            | {"output_tokens": 50, "details": ANTHROPIC},
            WROTE,
        ),
        ({"input_tokens": 0, "output_tokens": 0}, None),
        ({"input_tokens": -5, "prompt_tokens": True, "input": [1]}, None),
    ],
    ids=range(13),
)
def test_every_vendors_usage_gives_the_whole_input_and_the_whole_output(usage, expected):
    assert find_usage({"usage": usage}) == expected


def test_usage_is_found_in_streams_binary_frames_and_spans():
    start = {"message": {"usage": ANTHROPIC | {"output_tokens": 1}}}
    stream = f'data: {json.dumps(start)}\n\ndata: {{"usage": {{"output_tokens": 50}}}}'
    frames = b64encode(b"\x00\xfe" + json.dumps({"usage": BEDROCK}).encode() + b"\x9c").decode()
    otel = {"input_tokens": "1000", "output_tokens": "50"}
    otel |= {"cache_read.input_tokens": "600", "cache_creation.input_tokens": "300"}
    inference = {"prompt": 1000, "completion": 50}
    inference |= {"prompt_details.cache_read": 600, "prompt_details.cache_write": 300}
    for holder in (
        {"response": {"content": {"text": stream}}},
        {"response": {"content": {"text": frames, "encoding": "base64"}}},
        dotted("gen_ai.usage.", otel),
        dotted("llm.token_count.", inference),
    ):
        assert find_usage(holder) == WROTE


def test_a_response_that_is_split_over_lines_has_its_last_usage_once():
    first, second = (
        {"type": "assistant", "message": {"id": "m", "content": "Hi", "usage": usage}}
        for usage in (ANTHROPIC | {"output_tokens": 1}, ANTHROPIC)
    )
    (found,) = find_conversations([writers.claude_code([("user", "Hi")])[-1], first, second])
    assert [entry.usage for entry in read_conversation(found).messages] == [None, WROTE, None]
