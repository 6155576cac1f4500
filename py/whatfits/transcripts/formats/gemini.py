"""Google's Gemini API, in its JSON's spelling and in its Python SDK's."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_blocks
from whatfits.transcripts.formats.shared.format import (
    Body,
    Clues,
    Format,
    Sign,
    instructions,
)
from whatfits.transcripts.formats.shared.messages import read_blocks, spelling_of
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_file,
    add_image,
    add_text,
    fields_of,
    is_image,
    items_of,
)
from whatfits.transcripts.formats.shared.tools import schemas
from whatfits.transcripts.formats.shared.unknown import add_keeping_shape, add_strays, add_unknown
from whatfits.transcripts.model import Entry, PartKind, Rules
from whatfits.transcripts.paths import Path

_LONGEST_NAME = 20
_ANSWER_SCHEMAS = ("response_schema", "response_json_schema")


def _get(fields: Any, name: str) -> tuple[str, Any]:
    """The field `name`, or the same in camelCase, with the spelling that it has."""
    first, *rest = name.split("_")
    if fields_of(fields).get(name) is None:
        name = first + "".join(map(str.title, rest))
    return name, fields_of(fields).get(name)


def _text_part(text: str) -> dict[str, str]:
    return {"text": text}


def _add_response(entry: Entry, response: dict[str, Any], path: Path) -> None:
    """A response must stay an object. Most have a single text, under "output" or "error"."""
    data = response.get("response")
    names = [*fields_of(data)]
    if len(names) == 1 and len(str(names[0])) <= _LONGEST_NAME:
        add_text(entry, fields_of(data)[names[0]], (*path, "response", names[0]), "result")
    else:
        add_text(entry, data, (*path, "response"), "result", lambda text: {"output": text})
    for part in items_of(response.get("parts")):
        media = fields_of(_get(part, "inline_data")[1])
        if is_image(_get(media, "mime_type")[1]):
            add_image(entry, media.get("data"), None)
        else:
            add_file(entry, part, "result", None)


def add_part(entry: Entry, part: dict[str, Any], path: Path, kind: PartKind) -> None:
    """Calls often have no ids, so they pair by their tool's name."""
    is_signed = bool(_get(part, "thought_signature")[1])
    (call_name, call), (name, response) = (
        _get(part, "function_call"),
        _get(part, "function_response"),
    )
    media = fields_of(_get(part, "inline_data")[1] or _get(part, "file_data")[1])
    if isinstance(call, dict):
        where = (*path, call_name, "args")
        add_call(
            entry,
            call.get("name"),
            call.get("name"),
            call.get("args"),
            None if is_signed else where,
        )
    elif isinstance(response, dict):
        add_answer(entry, response.get("name"))
        _add_response(entry, response, (*path, name))
    elif isinstance(part.get("text"), str):
        add_text(entry, part["text"], (*path, "text"), "thinking" if part.get("thought") else kind)
        if is_signed:
            entry.parts[-1].path = None
        add_strays(entry, part, {"text", "thoughtSignature"})
    elif is_image(_get(media, "mime_type")[1]):
        add_image(entry, media.get("data"), None if is_signed else path, _text_part)
    elif media:
        add_file(entry, part, kind, None if is_signed else path, _text_part)
    elif _get(part, "code_execution_result")[1] and not is_signed:
        add_keeping_shape(entry, part, path, "result")
    else:
        add_unknown(entry, part)


class Gemini(Format):
    name, title, vendor = "gemini", "Gemini", "gemini"
    lists = ("contents",)
    is_sent = True
    stored_context = ("cachedContent", "cached_content")
    own_fields = frozenset(("systemInstruction", "system_instruction", *stored_context))

    def recognise(self, clues: Clues) -> Sign:
        return Sign.RECORD if clues.has_parts or clues.field == "contents" else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            is_users = "parts" in fields_of(record) and "role" not in record
            spelling = "user" if is_users else spelling_of(record, "role", index)
            entry = read_blocks(index, spelling, record, "parts", add_part)
            if entry.role != "other":  # Google charges for no role, and a call has no id.
                entry.labels = (*(name for _, name in entry.calls), *entry.answers)
            yield entry

    def read_header(self, body: Body, records: list[Any]) -> Iterator[Entry]:
        config = fields_of(body.get("config"))  # As the SDK takes it.
        yield from super().read_header(body, records)
        yield from schemas("config.tools", config.get("tools"), self.model(body) or self.vendor)
        for name in _ANSWER_SCHEMAS:
            yield from schemas(*_get(_get(body, "generation_config")[1] or config, name))
        name, value = _get({**body, **config}, "system_instruction")
        if value:
            entry = instructions(name)
            add_blocks(entry, fields_of(value).get("parts", value), (), "system", add_part)
            yield entry

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        return Rules(framing=1, alternates=True)


FORMAT = Gemini()
