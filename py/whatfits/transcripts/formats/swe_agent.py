"""SWE-agent's trajectories."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.format import Clues, Format, Sign
from whatfits.transcripts.model import Entry


class SweAgent(Format):
    name, title = "swe-agent", "SWE-agent"

    def recognise(self, clues: Clues) -> Sign:
        return Sign.FIELD if clues.names & {"message_type", "tool_call_ids", "agent"} else Sign.NONE

    def read(self, records: list[Any]) -> Iterator[Entry]:
        after_action = False
        for entry, record in zip(super().read(records), records, strict=True):
            entry.may_be_task = not record.get("is_demo")
            # Without function calling, a command's output comes back in the user's name.
            if (
                after_action
                and entry.role == "user"
                and record.get("message_type") == "observation"
            ):
                entry.role = "tool"
                for part in entry.parts:
                    part.kind = "result" if part.kind == "user" else part.kind
            after_action = entry.role == "assistant" and entry.may_be_task
            yield entry


FORMAT = SweAgent()
