"""claude.ai's data export. A reply holds its calls with their results."""

from collections.abc import Iterator, Set
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_blocks
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Mends, Sign, relinked
from whatfits.transcripts.formats.shared.messages import TEXT_KINDS, new_entry, spelling_of
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_text,
    fields_of,
    items_of,
)
from whatfits.transcripts.formats.shared.unknown import add_unknown, as_text
from whatfits.transcripts.model import Entry, PartKind, Rules, Transcript, aside
from whatfits.transcripts.paths import Path

_PARENT = "parent_message_uuid"


def _add_block(entry: Entry, block: dict[str, Any], path: Path, kind: PartKind) -> None:
    """Much in a block is only for the screen, and calls may have no ids."""
    type = block.get("type")
    if type == "tool_use":
        add_call(entry, block.get("name"), block.get("name"), block.get("input"), (*path, "input"))
    elif type == "tool_result":
        add_answer(entry, block.get("name"))
        add_blocks(entry, block.get("content"), (*path, "content"), "result", _add_block)
    elif type == "thinking":
        add_text(entry, block.get("thinking"), (*path, "thinking"), "thinking")
    elif "text" in block:
        add_text(entry, block["text"], (*path, "text"), kind)
    elif type != "token_budget":
        add_unknown(entry, block)


def _read_message(index: int, record: dict[str, Any]) -> Entry:
    entry = new_entry(index, spelling_of(record, "sender", index))
    kind = TEXT_KINDS[entry.role]
    add_blocks(entry, record.get("content"), ("content",), kind, _add_block)
    if not any(part.text for part in entry.parts):
        add_text(entry, record.get("text"), ("text",), kind)
    elif same := [part for part in entry.parts if part.text == record.get("text")]:
        entry.copies += ((same[0], ("text",), None),)
    attached = [fields_of(each) for each in items_of(record.get("attachments"))]
    for n, each in enumerate(attached):
        add_text(
            entry, each.get("extracted_content"), ("attachments", n, "extracted_content"), kind
        )
    entry.has_uncounted |= len(items_of(record.get("files"))) > len(attached)
    return entry


def _last_branch(records: list[Any]) -> Set[int]:
    """A message that was edited or tried again is still there, on a branch of its own."""
    places = {as_text(each.get("uuid")): n for n, each in enumerate(records)}
    if not all(each.get(_PARENT) for each in records[1:]):
        return {*range(len(records))}
    branch, at = set(), places.get(as_text(records[-1].get("uuid"))) if records else None
    while at is not None and at not in branch:
        branch.add(at)
        at = places.get(as_text(records[at].get(_PARENT)))
    return branch


class ClaudeExport(Format):
    name, title, vendor = "claude-export", "claude.ai export", "claude"
    lists = ("chat_messages",)

    def recognise(self, clues: Clues) -> Sign:
        is_seen = clues.field == "chat_messages" or {"sender", "uuid"} <= clues.names
        return Sign.RECORD if is_seen and "role" not in clues.names else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        entries = [
            _read_message(n, each if isinstance(each, dict) else {})
            for n, each in enumerate(records)
        ]
        branch = _last_branch(records)
        return (entry if n in branch else aside(n) for n, entry in enumerate(entries))

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        return Rules(is_partial=True)

    def mend(self, transcript: Transcript, gone: Set[int | None]) -> Mends:
        return relinked(transcript.records, gone, "uuid", _PARENT)


FORMAT = ClaudeExport()
