"""The formats that can be read. Each module here defines `FORMAT`."""

from collections.abc import Mapping
from importlib import import_module

from whatfits.transcripts.formats.shared.format import Clues, Format

# Where two formats have equally strong signs, the earlier one wins.
_MODULES = (
    "sharegpt",
    "claude_code",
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
