"""Tools' definitions, counted as nearly as possible in the form in which a model reads them."""

import re
from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.models import OPENAI
from whatfits.transcripts.formats.shared.parts import fields_of
from whatfits.transcripts.formats.shared.unknown import as_text
from whatfits.transcripts.model import Entry, Part

_DESCRIBING = {"description", "parameters", "input_schema", "inputSchema"}
_UNSPOKEN = ("required", "additionalProperties", "title", "strict", "$schema")
_CALLERS_OWN = (None, "function", "custom", "namespace")
_NAMESPACE = "namespace functions {} // namespace functions"
VENDORS_OWN_TOOL = 1_400
"""The guess for a tool whose definition the vendor adds, such as a web search."""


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
    """Return a text for each definition in `tool`.

    OpenAI's models and Gemini before 2.5 are shown a signature, which is far shorter than JSON.
    """
    if re.search(r"gemini-(1|2\.0)", model):
        return [_in_words(each) for each in found]
    if re.search(OPENAI, model):
        return [f"type {_in_words(each)} = () => any;" for each in found]
    return [as_text(each) for each in (found if len(found) > 1 else [tool])]


def schemas(name: str, value: Any, model: str = "") -> Iterator[Entry]:
    """Yield an entry for the request's field `name`, which holds tools or an answer's schema."""
    if not value:
        return
    entry = Entry(name, None, "tools")
    for tool in value if isinstance(value, list) else [value]:
        if fields_of(tool).get("defer_loading"):
            continue
        found = [*_definitions(tool)]
        parts = [Part("tools", text) for text in _as_read(tool, found, model)] if found else []
        entry.parts += parts or [Part("tools", as_text(tool))]
        if name == "tools" and not found and fields_of(tool).get("type") not in _CALLERS_OWN:
            entry.parts[-1].hidden_cost = entry.parts[-1].guess = VENDORS_OWN_TOOL
        entry.tools += tuple(zip((as_text(each["name"]) for each in found), parts, strict=True))
    if entry.tools and re.search(OPENAI, model):
        entry.parts.append(Part("tools", _NAMESPACE))
    yield entry
