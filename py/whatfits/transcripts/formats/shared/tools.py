"""Tools' definitions, counted as nearly as possible in the form in which a model reads them."""

import re
from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.parts import fields_of
from whatfits.transcripts.formats.shared.unknown import as_text
from whatfits.transcripts.model import Entry, Part

_DESCRIBING = {"description", "parameters", "input_schema", "inputSchema"}
_UNSPOKEN = ("required", "additionalProperties", "title", "strict", "$schema")
# OpenAI and Google show a model a signature, which is far shorter than its JSON.
_OPENAI = r"\b(gpt-[3-9]|o[134]\b|codex)"
_NAMESPACE = "namespace functions {} // namespace functions"


def _definitions(value: Any) -> Iterator[dict[str, Any]]:
    """Each format wraps them in its own way. A vendor's own tool has no schema, and no calls."""
    if isinstance(value, dict) and "name" in value:
        yield from [value] if _DESCRIBING & value.keys() or len(value) == 1 else ()
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _definitions(each)


def _in_words(schema: Any) -> str:
    """Its names, types and descriptions, without JSON Schema's own words."""
    if isinstance(schema, list):
        return " | ".join(map(_in_words, schema))
    if not isinstance(schema, dict):
        return as_text(schema)
    words = []
    for keyword, value in schema.items():
        if keyword in ("properties", "$defs") and isinstance(value, dict):
            words += [f"{name}: {_in_words(each)}," for name, each in value.items()]
        elif keyword not in _UNSPOKEN and value not in ("object", "function"):
            words.append(_in_words(value))
    return " ".join(filter(None, words))


def _as_read(tool: Any, found: list[dict[str, Any]], model: str) -> list[str]:
    """A text for each definition in `tool`."""
    if "gemini" in model:
        return [_in_words(each) for each in found]
    if re.search(_OPENAI, model):
        return [f"type {_in_words(each)} = () => any;" for each in found]
    return [as_text(each) for each in (found if len(found) > 1 else [tool])]


def schemas(name: str, value: Any, model: str = "", prompt_tokens: int = 0) -> Iterator[Entry]:
    """`prompt_tokens` are what the vendor adds to a request that has tools."""
    if not value:
        return
    entry = Entry(name, None, "tools")
    for tool in value if isinstance(value, list) else [value]:
        if fields_of(tool).get("defer_loading"):
            continue
        found = [*_definitions(tool)]
        parts = [Part("tools", text) for text in _as_read(tool, found, model)] if found else []
        entry.parts += parts or [Part("tools", as_text(tool))]
        entry.tools += tuple(zip((as_text(each["name"]) for each in found), parts, strict=True))
    if entry.tools and re.search(_OPENAI, model):
        entry.parts.append(Part("tools", _NAMESPACE))
    if prompt_tokens:
        entry.parts.append(Part("tools", "", hidden_cost=prompt_tokens))
    yield entry
