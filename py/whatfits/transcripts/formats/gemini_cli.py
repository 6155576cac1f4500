"""Gemini CLI's sessions, in which one message holds a turn's calls with their results."""

from collections.abc import Iterator, Set
from typing import Any

from whatfits.transcripts.formats.gemini import add_part
from whatfits.transcripts.formats.shared.blocks import add_blocks
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Mends, Sign
from whatfits.transcripts.formats.shared.messages import TEXT_KINDS, new_entry, spelling_of
from whatfits.transcripts.formats.shared.parts import absorb, add_call, fields_of, items_of
from whatfits.transcripts.formats.shared.unknown import add_strays, as_text
from whatfits.transcripts.formats.shared.usage import read_usage
from whatfits.transcripts.model import Entry, Rules, Transcript, aside
from whatfits.transcripts.paths import REMOVED

_SPEAKERS = {"user": "user", "gemini": "assistant"}
_KNOWN = frozenset(("content", "displayContent", "toolCalls", "thoughts", "tokens"))


def _read_message(index: int, record: dict[str, Any], last: Entry | None) -> Entry:
    """`last` is the message before it."""
    if not (speaker := _SPEAKERS.get(as_text(record.get("type")).lower())):
        return aside(index)
    entry = new_entry(index, speaker)
    add_blocks(entry, record.get("content"), ("content",), TEXT_KINDS[entry.role], add_part)
    if entry.answers and not any(part.kind == "user" for part in entry.parts):
        if last and last.answers:
            return aside(index)  # Newer logs repeat a turn's results in the user's name.
        entry.role = "tool"
    is_whole = bool(entry.calls)
    for n, call in enumerate(map(fields_of, items_of(record.get("toolCalls")))):
        if not is_whole:
            where = ("toolCalls", n, "args")
            add_call(entry, call.get("name"), call.get("name"), call.get("args"), where)
        add_blocks(entry, call.get("result"), ("toolCalls", n, "result"), "result", add_part)
    entry.usage = read_usage(record.get("tokens"))
    add_strays(entry, record, _KNOWN)
    return entry


def _current(records: list[Any]) -> list[int]:
    """As JSON Lines, a message is written again as it grows, and a line can undo others."""
    lines: dict[str, int] = {}
    for index, record in enumerate(records):
        if not isinstance(record, dict):
            spelling_of(record, "type", index)
        if "$rewindTo" in record and (id := as_text(record["$rewindTo"])) in lines:
            while lines.popitem()[0] != id:
                pass
        elif "messages" in fields_of(record.get("$set")):
            lines = {"$set": index}
        elif "type" in record:
            lines[as_text(record.get("id")) or f"line {index}"] = index
    return sorted(lines.values())


class GeminiCli(Format):
    name, title, vendor = "gemini-cli", "Gemini CLI", "gemini"
    is_log = True

    def recognise(self, clues: Clues) -> Sign:
        is_seen = "projectHash" in clues.names or "projectHash" in clues.body
        return Sign.RECORD if is_seen or "gemini" in clues.record_types else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        current, last = set(_current(records)), None
        last_copies = {as_text(record.get("id")): n for n, record in enumerate(records)}
        for index, record in enumerate(records):
            if index not in current:
                entry = aside(index)
                if last_copies[as_text(record.get("id"))] == index:  # It was undone, but paid for.
                    entry.usage = read_usage(record.get("tokens"))
            elif "$set" in record:
                entry = new_entry(index, "user")
                entry.required_as = "summary"
                for each in items_of(fields_of(record["$set"]).get("messages")):
                    absorb(entry, last := _read_message(index, fields_of(each), last))
            else:
                entry = _read_message(index, record, last)
            last = last if entry.role == "aside" else entry
            yield entry

    def compactions(self, records: list[Any]) -> list[int]:
        return [n for n, line in enumerate(records) if "messages" in fields_of(line.get("$set"))]

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        return Rules(is_partial=True)

    def mend(self, transcript: Transcript, gone: Set[int | None]) -> Mends:
        """An earlier copy of a message would come back to life without its last."""
        records = transcript.records
        ids = {as_text(records[n].get("id")) for n in gone if n is not None} - {""}
        return {
            n: {(): REMOVED} for n, each in enumerate(records) if as_text(each.get("id")) in ids
        }


FORMAT = GeminiCli()
