"""Amazon Bedrock's Converse API. A block is an object whose one field names its kind."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_blocks
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign
from whatfits.transcripts.formats.shared.messages import read_blocks, spelling_of
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_file,
    add_image,
    add_signed,
    add_text,
    fields_of,
)
from whatfits.transcripts.formats.shared.tools import schemas
from whatfits.transcripts.formats.shared.unknown import add_keeping_shape, add_unknown
from whatfits.transcripts.model import Entry, PartKind, Rules
from whatfits.transcripts.paths import Path

_BLOCKS = {"text", "toolUse", "toolResult", "reasoningContent", "image", "document"}


def _text_block(text: str) -> dict[str, str]:
    return {"text": text}


def _add_reasoning(entry: Entry, reasoning: dict[str, Any], path: Path) -> None:
    inner = fields_of(reasoning.get("reasoningText"))
    if inner.get("signature") or not inner:
        add_signed(entry, inner.get("text"), reasoning, path, _text_block)
    else:
        where = (*path, "reasoningContent", "reasoningText", "text")
        add_text(entry, inner.get("text"), where, "thinking")


def _add_block(entry: Entry, block: dict[str, Any], path: Path, kind: PartKind) -> None:
    name, value = next(iter(block.items())) if len(block) == 1 else ("", block)
    inner = fields_of(value)
    if name == "text":
        add_text(entry, value, (*path, name), kind)
    elif name == "json" and not isinstance(value, str):
        add_text(entry, value, path, kind, _text_block)
    elif name == "toolUse":
        where = (*path, name, "input")
        add_call(entry, inner.get("toolUseId"), inner.get("name"), inner.get("input"), where)
    elif name == "toolResult":
        add_answer(entry, inner.get("toolUseId"))
        add_blocks(entry, inner.get("content"), (*path, name, "content"), "result", _add_block)
    elif name == "reasoningContent":
        _add_reasoning(entry, inner, path)
    elif name == "image":
        add_image(entry, fields_of(inner.get("source")).get("bytes"), path, _text_block)
    elif name in ("document", "video", "audio"):
        add_file(entry, block, kind, path, _text_block)
    elif kind == "result":
        add_keeping_shape(entry, block, path, kind)
    elif name != "cachePoint":
        add_unknown(entry, block)


class Bedrock(Format):
    name, title, vendor = "bedrock-converse", "Bedrock Converse", "bedrock"
    is_sent = True

    def recognise(self, clues: Clues) -> Sign:
        if clues.block_types - {""} or "tool_calls" in clues.names:
            return Sign.NONE
        is_seen = clues.block_names & _BLOCKS or "toolConfig" in clues.body
        return Sign.FIELD if is_seen else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            yield read_blocks(
                index, spelling_of(record, "role", index), record, "content", _add_block
            )

    def read_header(self, body: Body, records: list[Any]) -> Iterator[Entry]:
        yield from schemas("toolConfig", fields_of(body.get("toolConfig")).get("tools"))
        yield from schemas("outputConfig", fields_of(body.get("outputConfig")).get("textFormat"))
        yield from super().read_header(body, records)

    def add_instructions(self, entry: Entry, value: Any) -> None:
        add_blocks(entry, value, (), "system", _add_block)

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        return Rules(alternates=True)


FORMAT = Bedrock()
