"""ShareGPT's data sets, whose messages have `from` and `value`."""

import re
from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import (
    add_content,
    as_text,
)
from whatfits.transcripts.formats.shared.format import Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import (
    ROLES,
    TEXT_KINDS,
    spelling_of,
)
from whatfits.transcripts.model import Entry, Part


class ShareGPT(Format):
    name, title = "sharegpt", "ShareGPT"

    def recognise(self, clues: Clues) -> Sign:
        return Sign.RECORD if "from" in clues.names and "role" not in clues.names else Sign.NONE

    def read(self, records: list[Any]) -> Iterator[Entry]:
        for index, record in enumerate(records):
            spelling = spelling_of(record, "from", index)
            role = ROLES.get(spelling, "other")
            entry = Entry(str(index), index, role, (spelling if role == "other" else role,))
            if spelling == "function_call":  # Calls have no ids here, so they pair by position.
                entry.parts.append(Part("call", as_text(record.get("value")), ("value",)))
            else:
                add_content(entry, record.get("value"), ("value",), TEXT_KINDS[role])
            yield entry

    def called_tools(self, entries: list[Entry]) -> set[str]:
        """Here a call is only text."""
        texts = (part.text for each in entries if each.role == "assistant" for part in each.parts)
        named = re.findall(r'"name":\s*"([^"]*)"', "\n".join(texts))
        return {*super().called_tools(entries), *named}


FORMAT = ShareGPT()
