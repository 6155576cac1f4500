"""OpenTelemetry's messages for generative AI, as in `gen_ai.input.messages`."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_block
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import read_blocks, spelling_of
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_file,
    add_image,
    add_text,
    first_of,
    is_image,
)
from whatfits.transcripts.model import Entry, PartKind
from whatfits.transcripts.paths import Path


def _text_part(text: str) -> dict[str, str]:
    return {"type": "text", "content": text}


def _add_part(entry: Entry, part: dict[str, Any], path: Path, kind: PartKind) -> None:
    type = part.get("type")
    if type in ("text", "reasoning", "thinking") and "content" in part:
        add_text(entry, part["content"], (*path, "content"), kind if type == "text" else "thinking")
    elif type == "tool_call_response":
        name = first_of(part, "result", "response")  # The first is Pydantic AI's spelling.
        add_answer(entry, part.get("id"))
        add_text(entry, part.get(name), (*path, name), "result")
    elif type not in ("blob", "uri", "file"):
        add_block(entry, part, path, kind)
    elif is_image(part.get("modality") or part.get("mime_type")):
        add_image(entry, part.get("content"), path, _text_part)
    else:
        add_file(entry, part, "other", path, _text_part)


class OpenTelemetry(Format):
    name, title = "opentelemetry", "OpenTelemetry"

    def recognise(self, clues: Clues) -> Sign:
        has_its_parts = clues.block_types & {"tool_call", "tool_call_response"} or (
            {"type", "content"} <= clues.block_names and "text" not in clues.block_names
        )
        return Sign.RECORD if clues.has_parts and has_its_parts else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            yield read_blocks(index, spelling_of(record, "role", index), record, "parts", _add_part)


FORMAT = OpenTelemetry()
