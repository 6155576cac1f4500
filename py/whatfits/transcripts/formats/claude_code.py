"""Claude Code's session logs: Anthropic's messages, each inside a line of JSON."""

from collections.abc import Iterator, Set
from typing import Any

from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Mends, Sign, relinked
from whatfits.transcripts.formats.shared.messages import read_message, spelling_of
from whatfits.transcripts.formats.shared.parts import fields_of, items_of
from whatfits.transcripts.formats.shared.unknown import as_text
from whatfits.transcripts.formats.shared.usage import joined, read_usage
from whatfits.transcripts.model import Entry, Transcript, Usage, aside
from whatfits.transcripts.paths import Path

_UNSENT = frozenset(("stop_reason", "stop_sequence", "stop_details", "context_management"))


def _is_side_chain(line: dict[str, Any]) -> bool:
    return bool(line.get("isSidechain") or line.get("parent_tool_use_id"))


def _is_spoken(line: dict[str, Any]) -> bool:
    """Claude Code writes its own errors as replies of a model called "<synthetic>"."""
    return isinstance(line.get("message"), dict) and line["message"].get("model") != "<synthetic>"


def _usages(records: list[Any]) -> dict[int, Usage | None]:
    """By each response's first line. Its blocks have a line each, and they all repeat the usage."""
    responses: dict[str | int, list[int]] = {}
    for index, line in enumerate(records):
        if "usage" in (message := fields_of(line.get("message"))):
            responses.setdefault(as_text(message.get("id")) or index, []).append(index)
    return {
        lines[0]: joined(read_usage(records[n]["message"]["usage"]) for n in lines)
        for lines in responses.values()
    }


def _preserved(records: list[Any], boundary: int) -> list[int]:
    """The lines that a compaction kept beside its summary."""
    metadata = fields_of(records[boundary].get("compactMetadata"))
    uuids = [line.get("uuid") for line in records[:boundary]]
    if listed := items_of(fields_of(metadata.get("preservedMessages")).get("uuids")):
        wanted = {each for each in listed if isinstance(each, str)}
        return [n for n, uuid in enumerate(uuids) if isinstance(uuid, str) and uuid in wanted]
    segment = fields_of(metadata.get("preservedSegment"))
    ends = segment.get("headUuid"), segment.get("tailUuid")
    if all(each and each in uuids for each in ends):
        return [*range(uuids.index(ends[0]), uuids.index(ends[1]) + 1)]
    return []


def _mend_preserved(records: list[Any], boundary: int, gone: Set[int | None]) -> dict[Path, Any]:
    preserved = _preserved(records, boundary)
    if gone.isdisjoint(preserved):
        return {}
    left = [records[n].get("uuid") for n in preserved if n not in gone]
    lost = [records[n].get("uuid") for n in preserved if n in gone]
    metadata = dict(records[boundary]["compactMetadata"])
    segment = fields_of(metadata.pop("preservedSegment", None))
    listed = fields_of(metadata.pop("preservedMessages", None))
    if left and segment:
        metadata["preservedSegment"] = segment | {"headUuid": left[0], "tailUuid": left[-1]}
    if left and listed:
        metadata["preservedMessages"] = {
            name: [each for each in value if each not in lost] if items_of(value) else value
            for name, value in listed.items()
        }
    return {("compactMetadata",): metadata}


class ClaudeCode(Format):
    name, title, vendor = "claude-code", "Claude Code", "claude"
    is_log = True

    def recognise(self, clues: Clues) -> Sign:
        has_its_fields = (
            clues.names & {"message", "leafUuid"} or {"sessionId", "uuid"} <= clues.names
        )
        return Sign.RECORD if clues.record_types and has_its_fields else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            spelling_of(record, "type", index)
        spoken = {n for n, line in enumerate(records) if _is_spoken(line)}
        # A sub-agent's own file is all side chain.
        main = {n for n in spoken if not _is_side_chain(records[n])} or spoken
        start, usages = max(self.compactions(records), default=0), _usages(records)
        preserved = set(_preserved(records, start))
        last_role, last_id = "", None
        for index, line in enumerate(records):
            if index not in main or (index < start and index not in preserved):
                entry = aside(index)
                entry.usage = usages.get(index)
                yield entry
                continue
            message, spelling = line["message"], spelling_of(line, "type", index)
            entry = read_message(index, spelling, message, ("message",), _UNSENT)
            # A request before the compaction held what has since been summarised.
            entry.usage = usages.get(index) if index >= start else None
            if entry.role == "assistant":
                entry.continues = last_id is not None and message.get("id") == last_id
                last_id = message.get("id")
            elif entry.role == "user":
                last_id = None
                entry.may_be_task = not line.get("isMeta")
                entry.continues = not entry.may_be_task and last_role == "user"  # A command's text.
                entry.required_as = "summary" if line.get("isCompactSummary") else ""
            last_role = entry.role
            yield entry

    def compactions(self, records: list[Any]) -> list[int]:
        lines = (n for n, line in enumerate(records) if line.get("subtype") == "compact_boundary")
        return [n for n in lines if not _is_side_chain(records[n])]

    def mend(self, transcript: Transcript, gone: Set[int | None]) -> Mends:
        records = transcript.records
        mends = relinked(records, gone, "uuid", "parentUuid")
        boundary = max(self.compactions(records), default=0)
        if changes := _mend_preserved(records, boundary, gone):
            mends.setdefault(boundary, {}).update(changes)
        return mends


FORMAT = ClaudeCode()
