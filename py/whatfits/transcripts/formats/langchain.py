"""LangChain's messages, as objects and in each of the ways in which it serialises them."""

import json
from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import CALL_BLOCKS
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import ROLES, add_calls, read_message, spelling_of
from whatfits.transcripts.formats.shared.parts import add_call, add_text, fields_of, items_of
from whatfits.transcripts.formats.shared.unknown import as_text
from whatfits.transcripts.model import Entry
from whatfits.transcripts.paths import Path

_KNOWN = frozenset(
    ("type", "additional_kwargs", "invalid_tool_calls", "tool_call_chunks", "chunk_position")
)


def _speaker(type: str) -> str:
    return type.removesuffix("chunk").removesuffix("message")


def _is_call(block: Any) -> bool:
    return fields_of(block).get("type") in CALL_BLOCKS


def _note_copies(entry: Entry, fields: dict[str, Any], path: Path) -> None:
    """A call can be here three times: as LangChain's own, as a block, and as the vendor sent it."""
    parts = [part for part in entry.parts if part.kind == "call"]
    by_id = {id: part for (id, _), part in zip(entry.calls, parts, strict=True)}
    blocks = enumerate(items_of(fields.get("content")))
    copies: list[tuple[Any, Any, Path]] = [
        (each.get("call_id") or each.get("id"), each, ("content", n))
        for n, each in blocks
        if _is_call(each)
    ]
    sent = items_of(fields_of(fields.get("additional_kwargs")).get("tool_calls"))
    for n, each in enumerate(map(fields_of, sent)):
        where: Path = "additional_kwargs", "tool_calls", n, "function"
        copies.append((each.get("id"), each.get("function"), where))
    for id, call, where in copies:
        for name in fields_of(call).keys() & {"arguments", "args", "input"}:
            if (part := by_id.get(as_text(id))) and part.wrap:
                wrap = None if isinstance(call[name], str) else json.loads
                entry.copies += ((part, (*path, *where, name), wrap),)


def _read_record(index: int, record: Any) -> Entry:
    spelling, fields = spelling_of(record, "role" if _has_role(record) else "type", index), record
    path: Path = ()
    if spelling == "constructor" and isinstance(record.get("id"), list) and record["id"]:
        spelling = as_text(record["id"][-1]).lower()
    for wrapper in ("kwargs", "data"):
        if isinstance(record.get(wrapper), dict):
            path, fields = (wrapper,), record[wrapper]
    if (spelling := _speaker(spelling)) == "chat":
        spelling = spelling_of(fields, "role", index)
    content, extra = fields.get("content"), fields_of(fields.get("additional_kwargs"))
    has_calls, once = fields.get("tool_calls") or fields.get("invalid_tool_calls"), fields
    if has_calls and isinstance(content, list):
        blocks = [None if _is_call(each) else each for each in content]
        once = fields | {"content": blocks if any(blocks) else None}
    entry = read_message(index, spelling, once, path, _KNOWN)
    add_calls(entry, fields.get("invalid_tool_calls"), (*path, "invalid_tool_calls"))
    if has_calls:
        _note_copies(entry, fields, path)
    elif not entry.calls:
        add_calls(entry, extra.get("tool_calls"), (*path, "additional_kwargs", "tool_calls"))
        if isinstance(call := extra.get("function_call"), dict):
            add_call(entry, None, call.get("name"), call.get("arguments"), None)
    where = (*path, "additional_kwargs", "reasoning_content")
    add_text(entry, extra.get("reasoning_content") or None, where, "thinking")
    return entry


def _has_role(record: Any) -> bool:
    """LangChain takes OpenAI's dicts among its own messages."""
    return "role" in fields_of(record)


class LangChain(Format):
    name, title = "langchain", "LangChain"

    def recognise(self, clues: Clues) -> Sign:
        if not (clues.record_types and clues.names & {"content", "data", "kwargs", "text"}):
            return Sign.NONE
        is_seen = "lc" in clues.names or {*map(_speaker, clues.record_types)} & {*ROLES, "chat"}
        return Sign.RECORD if is_seen else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        return (_read_record(index, record) for index, record in enumerate(records))


FORMAT = LangChain()
