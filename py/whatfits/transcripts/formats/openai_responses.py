"""OpenAI's Responses API, where a call, its result and reasoning are items of their own."""

from collections.abc import Iterator, Mapping
from typing import Any

from whatfits.transcripts.formats.shared.blocks import (
    add_answer,
    add_call,
    add_content,
    add_reasoning,
    add_unknown,
)
from whatfits.transcripts.formats.shared.format import Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import read_message, spelling_of
from whatfits.transcripts.model import Entry, Pairing

_BLOCKS = {"input_text", "output_text", "input_image", "input_file"}
_ITEMS = ("_call", "_call_output", "reasoning", "item_reference", "compaction")


def _read_item(index: int, item: dict[str, Any]) -> Entry:
    type = spelling_of(item, "type", index)
    entry = Entry(str(index), index, "assistant")
    if type.endswith("_call_output") or type == "mcp_approval_response":
        entry.role = "tool"
        add_answer(entry, item.get("call_id") or item.get("approval_request_id") or item.get("id"))
        output = item.get("output")
        if isinstance(output, str) or type.startswith(("function", "custom", "computer")):
            add_content(entry, output, ("output",), "result")
        else:  # A built-in tool's output has a shape of its own, which must stay.
            add_unknown(entry, output, "result")
    elif "call_id" in item or type == "mcp_approval_request":
        field = next((f for f in ("arguments", "input") if f in item), None)
        arguments = item[field] if field else item.get("action") or item.get("operation")
        id, name = item.get("call_id") or item.get("id"), item.get("name", type)
        add_call(entry, id, name, arguments, (field,) if field else None)
    elif type == "reasoning":
        add_reasoning(entry, item)
    else:
        entry.role = "system" if type == "compaction" else "assistant"
        add_unknown(entry, item)
    return entry


class OpenAIResponses(Format):
    name, title = "openai-responses", "OpenAI Responses"
    is_sent = True

    def recognise(self, clues: Clues) -> Sign:
        if any(type.endswith(_ITEMS) for type in clues.record_types):
            return Sign.RECORD
        if clues.field == "input":
            return Sign.FIELD
        return Sign.CONTENT if clues.block_types & _BLOCKS else Sign.NONE

    def read(self, records: list[Any]) -> Iterator[Entry]:
        last_role, after_reasoning = "", False
        for index, record in enumerate(records):
            if isinstance(record, dict) and "type" in record and "role" not in record:
                entry = _read_item(index, record)
            else:
                entry = read_message(index, spelling_of(record, "role", index), record)
            # The items of one response are refused without the reasoning that led to them.
            entry.continues = after_reasoning or entry.role == last_role == "assistant"
            last_role, after_reasoning = entry.role, record.get("type") == "reasoning"
            yield entry

    def pairing(self, body: Mapping[str, Any]) -> Pairing:
        is_partial = bool(body.get("previous_response_id") or body.get("conversation"))
        return Pairing(in_any_order=True, is_partial=is_partial)


FORMAT = OpenAIResponses()
