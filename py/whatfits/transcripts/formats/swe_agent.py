"""The trajectories of SWE-agent and mini-SWE-agent."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import read_message, spelling_of, take_as_output
from whatfits.transcripts.model import Entry, aside

_UNSENT = frozenset(("thought", "action", "agent", "tags"))


class SweAgent(Format):
    name, title = "swe-agent", "SWE-agent"
    is_log = True

    def recognise(self, clues: Clues) -> Sign:
        is_seen = clues.names & {"message_type", "tool_call_ids", "agent"}
        return Sign.FIELD if is_seen or "trajectory_format" in clues.body else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        after_action, has_no_user = False, "trajectory_format" in body
        for index, record in enumerate(records):
            if (spelling := spelling_of(record, "role", index)) == "exit":
                yield aside(index)
                continue
            entry = read_message(index, spelling, record, (), _UNSENT)
            entry.may_be_task = not record.get("is_demo")
            # Without function calling, a command's output comes back in the user's name.
            is_output = has_no_user or record.get("message_type") == "observation"
            if after_action and entry.role == "user" and is_output:
                take_as_output(entry)
            after_action = entry.role == "assistant" and entry.may_be_task
            yield entry


FORMAT = SweAgent()
