"""The formats that can be read. Each module here defines `FORMAT`."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from whatfits.transcripts.formats.shared.format import Clues, Format, Sign
from whatfits.transcripts.paths import Lens

# Where two formats have equally strong signs, the earlier one wins.
_MODULES = (
    "chatgpt_export",
    "claude_export",
    "sharegpt",
    "codex",
    "gemini_cli",
    "claude_code",
    "pydantic_ai",
    "opentelemetry",
    "ai_sdk_ui",
    "gemini",
    "ai_sdk",
    "bedrock",
    "anthropic",
    "openai_responses",
    "langchain",
    "swe_agent",
    "openai_chat",
)
_ALL: list[Format] = [import_module(f"{__package__}.{name}").FORMAT for name in _MODULES]
FORMATS: Mapping[str, Format] = {each.name: each for each in _ALL}


def recognise(clues: Clues) -> Format:
    return max(_ALL, key=lambda each: each.recognise(clues))


def own_path(body: Mapping[str, Any]) -> Lens | None:
    """The way to the messages, in a format that does not keep them in a list."""
    return next(filter(None, (each.lens_for(body) for each in _ALL)), None)


def is_list_of_messages(records: list[Any], *, is_expected: bool) -> bool:
    """Where messages are not expected, only the plainest are taken for such."""
    for each in records:
        if isinstance(each, dict) and "role" in each and ("content" in each or "parts" in each):
            return True
    if not is_expected:
        return False
    clues = Clues(records, {}, "")
    return recognise(clues).recognise(clues) is Sign.RECORD
