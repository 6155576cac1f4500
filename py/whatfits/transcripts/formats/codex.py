"""Codex's session logs: the items of OpenAI's Responses API, among lines of bookkeeping."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.openai_responses import as_responses, read_item
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import new_entry, spelling_of
from whatfits.transcripts.formats.shared.parts import absorb, fields_of, items_of
from whatfits.transcripts.formats.shared.unknown import add_unknown
from whatfits.transcripts.formats.shared.usage import read_usage
from whatfits.transcripts.model import Entry, Rules, aside

# Codex says these itself, in the user's name.
_SET_UP = ("<environment_context>", "<user_instructions>", "# AGENTS.md instructions")


def _instructions(index: int, session: dict[str, Any]) -> Entry:
    text = fields_of(session.get("base_instructions")).get("text")
    if not text:
        return aside(index)
    entry = new_entry(index, "system")
    add_unknown(entry, text, "system")
    return entry


def _summary(index: int, compaction: dict[str, Any]) -> Entry:
    entry = new_entry(index, "user")
    entry.required_as = "summary"
    for item in (history := items_of(compaction.get("replacement_history"))):
        absorb(entry, read_item(index, item))
    if not history:
        add_unknown(entry, compaction.get("message"), "user")
    return entry


def _read_line(index: int, line: dict[str, Any], start: int) -> tuple[Entry, Any]:
    type, payload = line.get("type"), fields_of(line.get("payload"))
    if type == "session_meta" and index == 0:
        return _instructions(index, payload), payload
    if type == "compacted" and index == start:
        return _summary(index, payload), payload
    is_item = type == "response_item" or (type and "payload" not in line)  # Early logs are bare.
    if index < start or not is_item or payload.get("type") == "ghost_snapshot":
        return aside(index), payload
    item = payload or line
    entry = read_item(index, item, ("payload",) if payload else ())
    if entry.role == "user" and entry.parts and entry.parts[0].text.startswith(_SET_UP):
        entry.may_be_task, entry.required_as = False, "instructions"
    return entry, item


def _add_usage(entries: list[Entry], records: list[Any]) -> None:
    """A line with a call's count follows the response, and may be written again later."""
    turn, last_info = None, None
    for entry, line in zip(entries, records, strict=True):
        turn = entry if entry.starts_a_turn else turn
        info = fields_of(fields_of(line.get("payload")).get("info"))
        if info != last_info and (usage := read_usage(info.get("last_token_usage"))):
            # A count that follows no new turn is of another call, such as the one for a summary.
            (turn or entry).usage = usage
            turn, last_info = None, info


class Codex(Format):
    name, title, vendor = "codex", "Codex", "openai"
    is_log = True

    def recognise(self, clues: Clues) -> Sign:
        has_its_lines = clues.record_types & {"session_meta", "response_item"}
        is_seen = (has_its_lines and "payload" in clues.names) or "record_type" in clues.names
        return Sign.RECORD if is_seen else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            if not isinstance(record, dict):
                spelling_of(record, "type", index)
        start = max(self.compactions(records), default=0)
        entries = [*as_responses(_read_line(n, line, start) for n, line in enumerate(records))]
        _add_usage(entries, records)
        return iter(entries)

    def compactions(self, records: list[Any]) -> list[int]:
        return [n for n, line in enumerate(records) if line.get("type") == "compacted"]

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        return Rules(in_any_order=True)


FORMAT = Codex()
