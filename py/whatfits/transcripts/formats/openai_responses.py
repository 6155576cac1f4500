"""OpenAI's Responses API, where a call, its result and reasoning are items of their own."""

from collections.abc import Iterable, Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_content, add_thinking
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import read_message, spelling_of
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_text,
    fields_of,
    first_of,
    items_of,
)
from whatfits.transcripts.formats.shared.unknown import (
    add_keeping_shape,
    add_strays,
    add_unknown,
    as_text,
)
from whatfits.transcripts.model import Entry, Part, Rules
from whatfits.transcripts.paths import Path

_BLOCKS = {"input_text", "output_text", "input_image", "input_file"}
_ITEMS = ("_call", "_output", "reasoning", "item_reference", "compaction", "program")
_ARGUMENTS = ("arguments", "input", "action", "actions", "operation", "code")
_OUTPUTS = ("output", "outputs", "results")
_OF_AN_ITEM = frozenset(("name", "namespace", "caller", "execution", "fingerprint"))
_MUST_STAY = {"compaction": "summary", "additional_tools": "tools", "mcp_list_tools": "tools"}


def _add_output(entry: Entry, item: dict[str, Any], type: str, path: Path) -> None:
    add_answer(entry, item.get("call_id") or item.get("approval_request_id") or item.get("id"))
    name = first_of(item, "tools", "result", "output")
    output, path = item.get(name), (*path, name)
    if name == "tools":
        entry.parts += (Part("tools", as_text(tool)) for tool in items_of(output))
    elif type == "shell_call_output" and isinstance(output, list):
        for n, each in enumerate(map(fields_of, output)):
            for stream in ("stdout", "stderr"):
                add_text(entry, each.get(stream), (*path, n, stream), "result")
            add_unknown(entry, each.get("outcome"), "result")
    elif isinstance(output, str) or type.startswith(("function", "custom", "computer")):
        add_content(entry, output, path, "result")
    else:  # Another built-in tool's output has a shape of its own, which must stay.
        add_keeping_shape(entry, output, path, "result")
    add_strays(entry, item, _OF_AN_ITEM | {name})


def read_item(index: int, item: Any, path: Path = ()) -> Entry:
    if not isinstance(item, dict) or "role" in item or not item.keys() & {"type", "id"}:
        return read_message(index, spelling_of(item, "role", index), item, path)
    type = spelling_of(item, "type", index) if "type" in item else "item_reference"
    entry = Entry(str(index), index, "assistant")
    if caller := fields_of(item.get("caller")).get("caller_id"):
        entry.refers = (as_text(caller),)
    if type == "tool_search_output" and not item.get("call_id"):  # The vendor ran the search.
        entry.parts += (Part("tools", as_text(tool)) for tool in items_of(item.get("tools")))
    elif type.endswith("_output") or type == "mcp_approval_response":
        entry.role = "tool"
        _add_output(entry, item, type, path)
    elif item.get("call_id") is not None or type == "mcp_approval_request":
        field, id = first_of(item, *_ARGUMENTS), item.get("call_id") or item.get("id")
        # A program is replayed by its fingerprint, so its code must stay as it is.
        place = None if type == "program" else (*path, field)
        add_call(entry, id, item.get("name", type), item.get(field), place)
        entry.defines = (as_text(id), as_text(item.get("id"))) if type == "program" else ()
        add_strays(entry, item, _OF_AN_ITEM | {field})
    elif type == "reasoning":
        add_thinking(entry, item | {"signature": None}, path)  # An item cannot go by itself.
    elif outputs := item.keys() & _OUTPUTS:  # The vendor ran this tool, such as an MCP server's.
        add_unknown(entry, {name: each for name, each in item.items() if name not in outputs})
        for name in sorted(outputs):
            add_keeping_shape(entry, item[name], (*path, name), "result")
    else:
        add_unknown(entry, item)
        entry.has_uncounted |= type == "item_reference"
        if type in _MUST_STAY:
            entry.role, entry.required_as = "system", _MUST_STAY[type]
    return entry


def as_responses(items: Iterable[tuple[Entry, Any]]) -> Iterator[Entry]:
    """The items of one response are refused without the reasoning that led to them."""
    last_role, after_reasoning = "", False
    for entry, item in items:
        if entry.role != "aside":
            entry.continues = after_reasoning or entry.role == last_role == "assistant"
            last_role, after_reasoning = entry.role, item.get("type") == "reasoning"
        yield entry


class OpenAIResponses(Format):
    name, title, vendor = "openai-responses", "OpenAI Responses", "openai"
    is_sent = True
    text_type = "input_text"
    stored_context = ("previous_response_id", "conversation", "prompt")
    own_fields = frozenset((*stored_context, "context_management"))

    def recognise(self, clues: Clues) -> Sign:
        if any(type.endswith(_ITEMS) for type in clues.record_types):
            return Sign.RECORD
        # A trace has any request's messages under "input".
        if clues.field == "input" and "type" not in clues.body and "tool_calls" not in clues.names:
            return Sign.FIELD
        return Sign.CONTENT if clues.block_types & _BLOCKS else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        return as_responses((read_item(index, item), item) for index, item in enumerate(records))

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        is_partial = bool(body.get("previous_response_id") or body.get("conversation"))
        return Rules(in_any_order=True, is_partial=is_partial)


FORMAT = OpenAIResponses()
