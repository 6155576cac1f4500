"""LangChain's messages, in each of the ways in which it serialises them."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import CALL_BLOCKS, add_call, as_text
from whatfits.transcripts.formats.shared.format import Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import ROLES, add_calls, read_message, spelling_of
from whatfits.transcripts.model import Entry, Path


def _read_record(index: int, record: Any) -> Entry:
    spelling, fields = spelling_of(record, "type", index), record
    path: Path = ()
    if spelling == "constructor" and isinstance(record.get("id"), list) and record["id"]:
        spelling = as_text(record["id"][-1]).lower()
    for wrapper in ("kwargs", "data"):
        if isinstance(record.get(wrapper), dict):
            path, fields = (wrapper,), record[wrapper]
    spelling = spelling.removesuffix("chunk").removesuffix("message")
    if spelling == "chat":
        spelling = spelling_of(fields, "role", index)
    # A call can be here three times: as LangChain's own, as a block, and as the vendor sent it.
    content, extra = fields.get("content"), fields.get("additional_kwargs")
    has_calls = fields.get("tool_calls") or fields.get("invalid_tool_calls")
    if has_calls and isinstance(content, list):
        is_call = (isinstance(each, dict) and each.get("type") in CALL_BLOCKS for each in content)
        blocks = [None if skip else each for skip, each in zip(is_call, content, strict=True)]
        fields = fields | {"content": blocks if any(blocks) else None}
    entry = read_message(index, spelling, fields, path)
    add_calls(entry, fields.get("invalid_tool_calls"), (*path, "invalid_tool_calls"))
    if not entry.calls and isinstance(extra, dict):
        add_calls(entry, extra.get("tool_calls"), (*path, "additional_kwargs", "tool_calls"))
        if isinstance(call := extra.get("function_call"), dict):
            add_call(entry, None, call.get("name"), call.get("arguments"), None)
    return entry


class LangChain(Format):
    name, title = "langchain", "LangChain"

    def recognise(self, clues: Clues) -> Sign:
        speakers = {
            type.removesuffix("chunk").removesuffix("message") for type in clues.record_types
        }
        is_seen = speakers and ("lc" in clues.names or speakers & {*ROLES, "chat"})
        return Sign.RECORD if is_seen else Sign.NONE

    def read(self, records: list[Any]) -> Iterator[Entry]:
        return (_read_record(index, record) for index, record in enumerate(records))


FORMAT = LangChain()
