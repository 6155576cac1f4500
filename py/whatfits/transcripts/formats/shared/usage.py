"""Read the vendor's own count of a call, where a log or a recording has it."""

import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from whatfits.transcripts.model import Usage

# Each figure's names, in lower case and without underscores, so that one entry serves for both
# `input_tokens` and `inputTokens`. A dot leads into an object.
_NAMES = {
    "input": "inputtokens prompttokens requesttokens prompttokencount input prompt",
    "output": "outputtokens completiontokens responsetokens candidatestokencount output completion",
    "reasoning": """outputtokensdetails.reasoningtokens outputtokensdetails.thinkingtokens
        completiontokensdetails.reasoningtokens completiontokendetails.reasoning
        outputtokendetails.reasoning outputtokendetails.reasoningtokens completiondetails.reasoning
        reasoningtokens reasoningoutputtokens reasoning.outputtokens outputreasoningtokens
        outputreasoning thoughtstokencount thoughts details.reasoningtokens details.thoughtstokens
        details.thinkingtokens""",
    "cached": """cachereadinputtokens cacheread.inputtokens cachereadtokens cachedinputtokens
        cachedtokens cached cachedcontenttokencount promptcachehittokens inputcachedtokens
        inputcacheread inputtokens.cached prompttokensdetails.cachedtokens
        inputtokensdetails.cachedtokens inputtokendetails.cacheread prompttokendetails.cacheread
        inputtokendetails.cachereadtokens promptdetails.cacheread""",
    "written": """cachecreationinputtokens cachecreation.inputtokens cachewriteinputtokens
        cachewrite.inputtokens cachewritetokens inputcachecreation inputcachewritetokens
        prompttokensdetails.cachewritetokens inputtokensdetails.cachewritetokens
        inputtokendetails.cachecreation prompttokendetails.cachecreation
        inputtokendetails.cachewritetokens promptdetails.cachewrite""",
    "written_for_5m": "inputtokendetails.ephemeral5minputtokens",
    "written_for_an_hour": """cachecreation.ephemeral1hinputtokens cachewrite1htokens
        inputtokendetails.ephemeral1hinputtokens""",
}
_FIGURES = {name: figure for figure, names in _NAMES.items() for name in names.split()}
# Anthropic, Bedrock and Langfuse give these beside the input. All others count them as part of it.
_BESIDE_INPUT = frozenset(
    (
        *("cachereadinputtokens", "cachecreationinputtokens", "cachewriteinputtokens"),
        *("inputcachedtokens", "inputcacheread", "inputcachecreation", "inputcachewritetokens"),
    )
)
_USAGE_FIELDS = ("usageDetails", "usage", "usage_metadata", "usageMetadata", "token_usage")
_USAGE_IN_TEXT = rf'"(?:{"|".join(_USAGE_FIELDS)})":\s*(?={{)'
_LONGEST_USAGE = 4_000
_SPAN_PREFIXES = ("gen_ai.usage.", "ai.usage.", "llm.token_count.")
_RESPONSE_FIELDS = (
    *("response", "output", "outputs", "llm_output", "result"),
    *("content", "text", "body", "parsed_body", "message"),
)


def whole_number(value: Any) -> int | None:
    """OTLP writes an integer as a string, and some exporters as 12.0."""
    is_number = isinstance(value, int | float | str)
    digits = re.fullmatch(r"([0-9]{1,9})(\.0)?", str(value)) if is_number else None
    return int(digits[1]) if digits else None


@lru_cache(maxsize=1024)
def _plain_name(name: object) -> str:
    return str(name).replace("_", "").lower()


def _numbers(usage: Mapping[str, Any]) -> dict[str, int]:
    """The figures that we know, by their plain names."""
    flat: dict[str, Any] = {}
    for name, value in usage.items():
        if isinstance(value, dict):
            flat |= {_plain_name(f"{name}.{inner}"): each for inner, each in value.items()}
        else:
            flat[_plain_name(name)] = value
    known = ((name, whole_number(flat[name])) for name in flat if name in _FIGURES)
    return {name: number for name, number in known if number is not None}


def _read(usage: Mapping[str, Any], *, is_span: bool = False) -> Usage:
    """Its input is 0 where it gives none, as the last event of a stream may not."""
    numbers = _numbers(usage)
    found: dict[str, int] = {}
    for name, number in numbers.items():
        found[_FIGURES[name]] = max(number, found.get(_FIGURES[name], 0))
    whole, cached = found.get("input", 0), found.get("cached", 0)
    for_an_hour = found.get("written_for_an_hour", 0)
    # LangChain may give the writes only by how long they last.
    written = max(found.get("written", 0), found.get("written_for_5m", 0) + for_an_hour)
    # Spans and gateways such as LiteLLM keep Anthropic's names, but have added the figures up.
    is_added_up = is_span or "prompttokens" in numbers or _BESIDE_INPUT.isdisjoint(numbers)
    if not is_added_up or cached + written > whole:
        whole += cached + written
    output, reasoning = found.get("output"), found.get("reasoning")
    # Google and Langfuse give the reasoning beside the output.
    if reasoning and numbers.keys() & {"thoughtstokencount", "output"}:
        output = (output or 0) + reasoning
    return Usage(whole, output, reasoning, cached, written, for_an_hour)


def read_usage(usage: Any) -> Usage | None:
    """Read one usage object, in any vendor's or framework's shape."""
    return joined([_read(usage)]) if isinstance(usage, dict) else None


def joined(pieces: Iterable[Usage | None]) -> Usage | None:
    """One call's usage, from the running totals that the pieces of its response carry."""
    columns = zip(*filter(None, pieces), strict=True)
    most: list[Any] = [max((n for n in each if n is not None), default=None) for each in columns]
    return Usage(*most) if most and most[0] else None


def _usages_in_text(text: str) -> Iterator[Usage]:
    """The text may be JSON, a stream of events, or Bedrock's binary frames around JSON."""
    for found in re.finditer(_USAGE_IN_TEXT, text):
        with suppress(ValueError, RecursionError):
            rest = text[found.end() : found.end() + _LONGEST_USAGE]
            yield _read(json.JSONDecoder().raw_decode(rest)[0])


def _candidates(value: dict[str, Any]) -> Iterator[Usage | None]:
    yield from (read_usage(value[name]) for name in _USAGE_FIELDS if name in value)
    attributes = {
        name.removeprefix(prefix): each
        for name, each in value.items()
        for prefix in _SPAN_PREFIXES
        if isinstance(name, str) and name.startswith(prefix)
    }
    if attributes:
        yield joined([_read(attributes, is_span=True)])
    if value.get("encoding") == "base64":  # A HAR file holds a binary response in this way.
        with suppress(ValueError, TypeError):
            yield find_usage(b64decode(value.get("text", "")).decode("latin-1"))
    yield from (find_usage(value[name]) for name in _RESPONSE_FIELDS if name in value)
    if "prompt_tokens" in value:  # LangSmith has the figures among a run's own fields.
        yield read_usage(value)


def find_usage(value: Any) -> Usage | None:
    """Look for the usage in a response, or in the object that holds a request and its response."""
    if isinstance(value, str):
        return joined(_usages_in_text(value))
    return next(filter(None, _candidates(value)), None) if isinstance(value, dict) else None


def usage_of_reply(message: Mapping[str, Any]) -> Usage | None:
    """A stored reply may have kept its usage. What the reply says is never searched."""
    return (
        read_usage(message.get("usage") or message.get("usage_metadata"))
        or find_usage(message.get("response_metadata"))
        or find_usage(message.get("extra"))
    )
