"""ShareGPT's data sets, whose messages have `from` and `value`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import parse_json
from whatfits.transcripts.formats.shared.blocks import add_content
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import TEXT_KINDS, new_entry, spelling_of
from whatfits.transcripts.formats.shared.unknown import add_strays, add_unknown
from whatfits.transcripts.model import Entry, Part, Rules


class ShareGPT(Format):
    name, title = "sharegpt", "ShareGPT"

    def recognise(self, clues: Clues) -> Sign:
        return Sign.RECORD if "from" in clues.names and "role" not in clues.names else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            spelling = spelling_of(record, "from", index)
            entry, value = new_entry(index, spelling), record.get("value")
            if spelling != "function_call":
                add_content(entry, value, ("value",), TEXT_KINDS[entry.role])
            elif isinstance(value, str):  # Calls have no ids here, so they pair by position.
                entry.parts.append(Part("call", value, ("value",)))
            else:
                add_unknown(entry, value, "call")
            add_strays(entry, record, {"from", "value", "markdown"})
            yield entry

    def read_header(self, body: Body, records: list[Any]) -> Iterator[Entry]:
        tools = body.get("tools")
        with suppress(InputError):  # They are often JSON in a string.
            body = {**body, "tools": parse_json(tools)} if isinstance(tools, str) else body
        return super().read_header(body, records)

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        return Rules(alternates=True)

    def called_tools(self, entries: list[Entry]) -> set[str]:
        """Here a call is only text."""
        texts = (part.text for each in entries if each.role == "assistant" for part in each.parts)
        named = re.findall(r'"name":\s*"([^"]*)"', "\n".join(texts))
        return {*super().called_tools(entries), *named}


FORMAT = ShareGPT()
