"""The vendor's own count of a request, where a log or a recording has it."""

import json
import re
from typing import Any

_INPUT = (
    *("input_tokens", "prompt_tokens", "inputTokens", "promptTokens", "request_tokens", "input"),
    *("promptTokenCount", "prompt_token_count"),
)
# These are not part of the input's own figure. OpenAI's and Google's cached tokens are.
_BESIDES = (
    *("cache_creation_input_tokens", "cache_read_input_tokens"),
    *("cacheWriteInputTokens", "cacheReadInputTokens"),
    *("input_cached_tokens", "input_cache_read", "input_cache_creation"),
)
USAGES = ("usageDetails", "usage", "usage_metadata", "usageMetadata")
_ATTRIBUTES = (
    *("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
    *("ai.usage.inputTokens", "ai.usage.promptTokens"),
)
_TOWARDS_USAGE = ("response", "output", "content", "text", "body", "parsed_body", "message")
_LOOKED_AT = frozenset((*USAGES, *_ATTRIBUTES, *_TOWARDS_USAGE))


def _whole(value: Any) -> int:
    """OTLP writes an integer as a string."""
    return (
        int(value) if isinstance(value, int | str) and re.fullmatch(r"\d{1,9}", f"{value}") else 0
    )


def input_tokens(usage: Any) -> int | None:
    if not isinstance(usage, dict):
        return None
    own = next(filter(None, (_whole(usage.get(name)) for name in _INPUT)), 0)
    return own + sum(_whole(usage.get(name)) for name in _BESIDES) or None


def _count_in_text(text: str) -> int | None:
    """A streamed response is many events, and any of them may hold the count."""
    counts = []
    for found in re.finditer(rf'"(?:{"|".join(USAGES)})":\s*(?={{)', text):
        try:
            usage, _ = json.JSONDecoder().raw_decode(text[found.end() : found.end() + 900])
        except (ValueError, RecursionError):
            continue
        counts.append(input_tokens(usage) or 0)
    return max(counts, default=0) or None


def count_in_response(value: Any) -> int | None:
    """Look for it in what lies beside a request."""
    if isinstance(value, str):
        return _count_in_text(value)
    if not isinstance(value, dict) or _LOOKED_AT.isdisjoint(value):
        return None
    counts = [input_tokens(value.get(name)) for name in USAGES]
    counts += (_whole(value.get(name)) for name in _ATTRIBUTES)
    counts += (count_in_response(value.get(name)) for name in _TOWARDS_USAGE)
    return next(filter(None, counts), None)
