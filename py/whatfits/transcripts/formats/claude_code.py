"""Claude Code's session logs: Anthropic's messages, each inside a line of JSON."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.format import Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import read_message, spelling_of
from whatfits.transcripts.model import Entry


class ClaudeCode(Format):
    name, title = "claude-code", "Claude Code"

    def recognise(self, clues: Clues) -> Sign:
        is_seen = clues.record_types and clues.names & {"message", "leafUuid", "sessionId"}
        return Sign.RECORD if is_seen else Sign.NONE

    def read(self, records: list[Any]) -> Iterator[Entry]:
        def is_side_chain(line: dict[str, Any]) -> bool:
            return bool(line.get("isSidechain") or line.get("parent_tool_use_id"))

        for index, record in enumerate(records):
            spelling_of(record, "type", index)
        spoken = {
            n: line for n, line in enumerate(records) if isinstance(line.get("message"), dict)
        }
        # A sub-agent's own file is all side chain. What came before a compaction is not sent.
        main = {n for n, line in spoken.items() if not is_side_chain(line)} or set(spoken)
        compactions = (
            n for n, line in enumerate(records) if line.get("subtype") == "compact_boundary"
        )
        start = max((n for n in compactions if not is_side_chain(records[n])), default=0)
        last_role, last_id = "", None
        for index, line in enumerate(records):
            if index not in main or index < start:
                yield Entry(str(index), index, "aside")
                continue
            message = line["message"]
            entry = read_message(index, spelling_of(line, "type", index), message, ("message",))
            if entry.role == "assistant":
                entry.continues = last_id is not None and message.get("id") == last_id
                last_id = message.get("id")
            elif entry.role == "user":
                last_id = None
                entry.may_be_task = not line.get("isMeta")
                entry.continues = not entry.may_be_task and last_role == "user"  # A command's text.
            last_role = entry.role
            yield entry

    def write(self, kept: list[Any], gone: list[Any]) -> list[Any]:
        """A conversation is found by following `parentUuid`, so the chain must stay whole."""
        parents: dict[str, Any] = {}

        def survivor(uuid: Any) -> Any:
            return parents.get(uuid, uuid) if isinstance(uuid, str) else uuid

        for line in gone:
            if isinstance(line.get("uuid"), str):
                parents[line["uuid"]] = survivor(line.get("parentUuid"))
        links = [survivor(line.get("parentUuid")) for line in kept]
        return [
            line if link == line.get("parentUuid") else line | {"parentUuid": link}
            for line, link in zip(kept, links, strict=True)
        ]


FORMAT = ClaudeCode()
