"""Pydantic AI's requests and responses, as objects and as its JSON."""

from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_blocks
from whatfits.transcripts.formats.shared.format import Body, Clues, Format, Sign, instructions
from whatfits.transcripts.formats.shared.messages import (
    TEXT_KINDS,
    new_entry,
    settle_role,
    spelling_of,
)
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_file,
    add_image,
    add_sealed,
    add_signed,
    add_text,
    fields_of,
    is_image,
    items_of,
)
from whatfits.transcripts.formats.shared.unknown import add_strays, add_unknown, as_text
from whatfits.transcripts.formats.shared.usage import read_usage
from whatfits.transcripts.model import Entry, PartKind
from whatfits.transcripts.paths import Path

_SPEAKERS = {"request": "user", "response": "assistant"}
_FILES = ("binary", "image-url", "document-url", "audio-url", "video-url", "uploaded-file")
_LONGEST_STEERING = 400
_KNOWN = frozenset(("parts", "instructions", "model_name", "provider_name", "provider_url"))


def _add_item(entry: Entry, item: dict[str, Any], path: Path, kind: PartKind) -> None:
    """Something in a prompt or a result that is not a string. A string may take its place."""
    if item.get("kind") == "image-url" or is_image(item.get("media_type")):
        add_image(entry, item.get("data"), path, str)
    elif item.get("kind") in _FILES:
        add_file(entry, item, kind, path, str)
    elif item.get("kind") in ("text-content", "structured-content"):
        add_text(entry, item.get("content"), (*path, "content"), kind)
    elif item.get("kind") != "cache-point":
        add_text(entry, item, path, kind)


def _add_return(entry: Entry, part: dict[str, Any], path: Path) -> None:
    add_answer(entry, part.get("tool_call_id"))
    content = part.get("content")
    if any(fields_of(each).get("kind") in _FILES for each in items_of(content) or [content]):
        add_blocks(entry, content, path, "result", _add_item)
    elif part.get("tool_kind"):  # The framework reads this result itself.
        add_unknown(entry, content, "result")
    else:
        add_text(entry, content, path, "result")


def _add_part(entry: Entry, part: dict[str, Any], path: Path, kind: PartKind) -> None:
    type, content, where = as_text(part.get("part_kind")), part.get("content"), (*path, "content")
    if type == "tool-call":
        id, name = part.get("tool_call_id"), part.get("tool_name")
        add_call(entry, id, name, part.get("args"), (*path, "args"))
    elif type == "tool-return" or (type == "retry-prompt" and part.get("tool_name")):
        _add_return(entry, part, where)
    elif type in ("user-prompt", "text"):
        add_blocks(entry, content, where, kind, _add_item)
    elif type in ("retry-prompt", "retry-feedback"):  # These are the framework's words.
        add_text(entry, content, where, "result")
    elif type == "system-prompt":
        add_text(entry, content, where, "system")
        entry.required_as = "instructions"
    elif type != "thinking":
        _add_other(entry, part, type)
    elif part.get("signature") and part.get("provider_name") in ("anthropic", "bedrock"):
        add_signed(entry, content, part, path, None)
    elif part.get("signature") or as_text(part.get("id")).startswith("rs_"):
        add_sealed(entry, content, part)
        entry.has_uncounted |= bool(part.get("signature"))
    else:
        add_unknown(entry, content, "thinking")


def _add_other(entry: Entry, part: dict[str, Any], type: str) -> None:
    if type == "builtin-tool-call":
        entry.defines += (as_text(part.get("tool_call_id")),)
    elif type == "builtin-tool-return":
        entry.refers += (as_text(part.get("tool_call_id")),)
    elif type == "compaction" or type.startswith("instruction"):
        entry.required_as = "summary" if type == "compaction" else "instructions"
    add_unknown(entry, {name: part[name] for name in part if part[name] and name != "timestamp"})


def _is_in_same_run(request: dict[str, Any], response: dict[str, Any]) -> bool:
    """The prompt of a new run is joined to the results on which the last run ended."""
    names = {as_text(fields_of(part).get("tool_name")) for part in items_of(request.get("parts"))}
    return request.get("run_id") == response.get("run_id") and "final_result" not in names


def _take_prompts_as_results(entry: Entry) -> None:
    """`ToolReturn.content` is stored as a user's prompt, and so is a note that steers a run.

    Nothing else tells them apart, so a short text stays the user's, which keeps it safe.
    """
    with_media = {part.path[:2] for part in entry.parts if part.is_upload and part.path}
    for part in entry.parts:
        is_bulky = len(part.text) > _LONGEST_STEERING or (part.path or ())[:2] in with_media
        if part.kind == "user" and is_bulky:
            part.kind = "result"
        part.is_upload = False


class PydanticAi(Format):
    name, title = "pydantic-ai", "Pydantic AI"

    def recognise(self, clues: Clues) -> Sign:
        return Sign.RECORD if clues.has_parts and "part_kind" in clues.block_names else Sign.NONE

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        for index, record in enumerate(records):
            spelling = spelling_of(record, "kind", index)
            entry = new_entry(index, _SPEAKERS.get(spelling, spelling))
            add_blocks(entry, record.get("parts"), ("parts",), TEXT_KINDS[entry.role], _add_part)
            add_strays(entry, record, _KNOWN)
            entry.usage = read_usage(record.get("usage"))
            if entry.answers and index and _is_in_same_run(record, records[index - 1]):
                _take_prompts_as_results(entry)
            entry.may_be_task = any(part.kind in ("user", "media") for part in entry.parts)
            yield settle_role(entry)

    def read_header(self, body: Body, records: list[Any]) -> Iterator[Entry]:
        """Each request has the instructions, and only the last one's are sent."""
        yield from super().read_header(body, records)
        text = next(filter(None, (each.get("instructions") for each in records[::-1])), None)
        if text and not body.get("instructions"):
            entry = instructions("instructions")
            add_unknown(entry, text, "system")
            yield entry


FORMAT = PydanticAi()
