"""The Vercel AI SDK's UIMessage, which is what a chat page stores. A call holds its own result."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_block
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import read_blocks, spelling_of
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_text,
    fields_of,
    first_of,
)
from whatfits.transcripts.formats.shared.unknown import as_text
from whatfits.transcripts.model import Entry, PartKind
from whatfits.transcripts.paths import Path

_ONLY_FOR_THE_PAGE = ("step-start", "source", "data-")


def _add_tool(entry: Entry, tool: dict[str, Any], path: Path) -> None:
    id, name = tool.get("toolCallId"), first_of(tool, "args", "rawInput", "input")
    tool_name = tool.get("toolName") or as_text(tool.get("type")).removeprefix("tool-")
    add_call(entry, id, tool_name, tool.get(name), (*path, name))
    name = first_of(tool, "errorText", "result", "output")
    if name in tool or as_text(tool.get("state")).startswith("output-"):
        add_answer(entry, id)
        add_text(entry, tool.get(name), (*path, name), "result")


def _add_part(entry: Entry, part: dict[str, Any], path: Path, kind: PartKind) -> None:
    type = as_text(part.get("type"))
    if "toolInvocation" in part:  # Before version 5.
        _add_tool(entry, fields_of(part["toolInvocation"]), (*path, "toolInvocation"))
    elif type.startswith("tool-") or type == "dynamic-tool":
        _add_tool(entry, part, path)
    elif not type.startswith(_ONLY_FOR_THE_PAGE):
        add_block(entry, part, path, kind)


class AiSdkUi(Format):
    name, title = "ai-sdk-ui", "Vercel AI SDK"

    def recognise(self, clues: Clues) -> Sign:
        return Sign.RECORD if clues.has_parts and "type" in clues.block_names else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            spelling = spelling_of(record, "role", index)
            # Before version 5, a message also had these copies of its parts.
            copies = ("content", "toolInvocations", "reasoning") if record.get("parts") else ()
            fields = {name: each for name, each in record.items() if name not in copies}
            entry = read_blocks(index, spelling, fields, "parts", _add_part)
            if "content" in copies and (content := record.get("content")):
                texts = [part for part in entry.parts if part.kind in ("user", "reply", "system")]
                if len(texts) == 1 and texts[0].text == content:
                    entry.copies += ((texts[0], ("content",), None),)
                elif not texts:
                    add_text(entry, content, ("content",), "other")
            yield entry


FORMAT = AiSdkUi()
