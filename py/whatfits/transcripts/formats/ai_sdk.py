"""The Vercel AI SDK's ModelMessage, which is what a model is called with."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_block, add_blocks
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import read_blocks, spelling_of
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_file,
    add_image,
    add_text,
    fields_of,
    first_of,
    is_image,
)
from whatfits.transcripts.formats.shared.unknown import add_unknown, as_text
from whatfits.transcripts.model import Entry, PartKind
from whatfits.transcripts.paths import Path


def _add_output(entry: Entry, block: dict[str, Any], path: Path) -> None:
    output = fields_of(block.get("output"))
    if output.get("type") == "content":
        add_blocks(entry, output.get("value"), (*path, "output", "value"), "result", _add_block)
    elif "value" in output:
        add_text(entry, output["value"], (*path, "output", "value"), "result")
    elif "output" in block:
        add_unknown(entry, block["output"], "result")
    else:  # Before version 5.
        add_text(entry, block.get("result"), (*path, "result"), "result")


def _add_block(entry: Entry, block: dict[str, Any], path: Path, kind: PartKind) -> None:
    type = as_text(block.get("type"))
    if type == "tool-call":
        name = first_of(block, "args", "input")
        add_call(
            entry, block.get("toolCallId"), block.get("toolName"), block.get(name), (*path, name)
        )
    elif type == "tool-result":
        add_answer(entry, block.get("toolCallId"))
        _add_output(entry, block, path)
    elif type.startswith("tool-approval-"):
        add_unknown(entry, block)
    elif type.startswith("image-") or (type == "media" and is_image(block.get("mediaType"))):
        add_image(entry, block.get("data") or block.get("url"), path)
    elif type.startswith("file-") or type == "media":
        add_file(entry, block, kind, path)
    else:
        add_block(entry, block, path, kind)


class AiSdk(Format):
    name, title = "ai-sdk", "Vercel AI SDK"
    lists = ("prompt",)

    def recognise(self, clues: Clues) -> Sign:
        return Sign.RECORD if clues.block_types & {"tool-call", "tool-result"} else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            yield read_blocks(
                index, spelling_of(record, "role", index), record, "content", _add_block
            )


FORMAT = AiSdk()
