"""Anthropic's Messages API."""

from collections.abc import Iterator, Set
from itertools import pairwise
from typing import Any

from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Mends, Sign
from whatfits.transcripts.formats.shared.messages import read_message, spelling_of
from whatfits.transcripts.formats.shared.parts import fields_of, items_of
from whatfits.transcripts.formats.shared.unknown import as_text
from whatfits.transcripts.model import Entry, Part, Rules, Transcript, aside
from whatfits.transcripts.paths import REMOVED, Path

_BLOCKS = {"tool_use", "tool_result", "thinking", "redacted_thinking", "image", "document"}
_BLOCKS |= {"compaction", "server_tool_use", "mcp_tool_use", "search_result"}
_CITED = {"document_index": "document", "search_result_index": "search_result"}


def _blocks(value: Any, path: Path = ()) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Every block of a message, with those inside results."""
    if isinstance(value, list):
        for n, each in enumerate(value):
            yield from _blocks(each, (*path, n))
    elif isinstance(value, dict):
        yield path, value
        for name in ("content", "tool_references", "tool"):
            yield from _blocks(value.get(name), (*path, name))


def _after_compaction(entries: list[Entry]) -> list[Entry]:
    """The vendor ignores all that comes before the last compaction block."""
    last = max((n for n, entry in enumerate(entries) if entry.required_as == "summary"), default=0)
    return [*map(aside, range(last)), *entries[last:]]


def _load_deferred_tools(entries: list[Entry], records: list[Any], body: Body) -> None:
    """A deferred tool costs nothing until a message refers to it."""
    tools = map(fields_of, items_of(body.get("tools")))
    deferred = {as_text(each.get("name")): each for each in tools if each.get("defer_loading")}
    for entry, record in zip(entries, records, strict=True) if deferred else ():
        for _, block in _blocks(record):
            name = as_text(block.get("tool_name") or block.get("name"))
            if block.get("type") == "tool_reference" and name in deferred:
                entry.parts.append(Part("tools", as_text(deferred[name])))


def _from_its_compaction(index: int, record: dict[str, Any]) -> Entry:
    blocks = items_of(record.get("content"))
    types = [
        fields_of(each).get("type") if fields_of(each).get("content") else "" for each in blocks
    ]
    start = max((n for n, type in enumerate(types) if type == "compaction"), default=0)
    content = [None] * start + blocks[start:]
    return read_message(index, spelling_of(record, "role", index), record | {"content": content})


def _renumbered_citations(records: list[Any], gone: Set[int | None]) -> Mends:
    """A citation names its source by its place among all those in the request."""
    places: dict[str, list[int | None]] = {name: [] for name in _CITED}
    staying = dict.fromkeys(_CITED, 0)
    citing = []
    for index, record in enumerate(records):
        for path, block in _blocks(record):
            for name, type in _CITED.items():
                if block.get("type") == type:
                    places[name].append(None if index in gone else staying[name])
                    staying[name] += index not in gone
            if isinstance(block.get("citations"), list):
                citing.append((index, (*path, "citations"), block["citations"]))
    mends: Mends = {}
    for index, path, citations in citing:
        changes: dict[Path, Any] = {}
        for n, citation in enumerate(citations):
            for name in fields_of(citation).keys() & _CITED:
                old = citation[name]
                if (
                    isinstance(old, int)
                    and 0 <= old < len(places[name])
                    and places[name][old] != old
                ):
                    new = places[name][old]
                    changes |= {(*path, n): REMOVED} if new is None else {(*path, n, name): new}
        if changes:
            are_all_gone = [*changes.values()] == [REMOVED] * len(citations)
            mends.setdefault(index, {}).update({path: REMOVED} if are_all_gone else changes)
    return mends


class Anthropic(Format):
    name, title, vendor = "anthropic", "Anthropic Messages", "claude"
    is_sent = True
    own_fields = frozenset(("context_management",))

    def recognise(self, clues: Clues) -> Sign:
        tools = items_of(clues.body.get("tools"))
        has_its_tools = any("input_schema" in fields_of(tool) for tool in tools)
        is_seen = "system" in clues.body or has_its_tools or clues.block_types & _BLOCKS
        is_named = as_text(clues.body.get("model")).startswith("claude-")
        return Sign.CONTENT if is_seen or (is_named and "max_tokens" in clues.body) else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        entries = [
            _from_its_compaction(n, records[n]) if entry.required_as else entry
            for n, entry in enumerate(super().read(records, body))
        ]
        _load_deferred_tools(entries, records, body)
        return iter(_after_compaction(entries))

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        # A system message in mid-conversation must stand between the user and the model.
        return Rules(alternates=any(a.role != b.role == "system" for a, b in pairwise(messages)))

    def mend(self, transcript: Transcript, gone: Set[int | None]) -> Mends:
        return _renumbered_citations(transcript.records, gone)


FORMAT = Anthropic()
