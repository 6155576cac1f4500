"""Read a message's content. OpenAI's, Anthropic's and LangChain's kinds of block do not clash."""

from collections.abc import Callable
from typing import Any

from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_file,
    add_image,
    add_sealed,
    add_signed,
    add_text,
    fields_of,
    first_of,
    is_image,
    items_of,
)
from whatfits.transcripts.formats.shared.unknown import (
    add_keeping_shape,
    add_strays,
    add_unknown,
    as_text,
)
from whatfits.transcripts.model import Entry, Part, PartKind, Wrap
from whatfits.transcripts.paths import Path

BlockReader = Callable[[Entry, dict[str, Any], Path, PartKind], None]
CALL_BLOCKS = ("tool_use", "tool_call", "function_call")
_TEXTS = ("text", "input_text", "output_text")
_IMAGES = ("image", "image_url", "input_image", "computer_screenshot")
_FILES = (
    *("file", "input_file", "container_upload"),
    *("audio", "input_audio", "audio_url", "video", "video_url"),
)
_FILE_SOURCES = ("url", "file", "base64")
_MANY_BLOCKS = 16
_THINKING = ("thinking", "redacted_thinking", "reasoning", "reasoning_content")
_ANY_BLOCK = frozenset(("type", "cache_control", "citations", "annotations", "logprobs", "extras"))
_OF_A_TEXT = _ANY_BLOCK | {"text"}
_OF_A_RESULT = _ANY_BLOCK | {"tool_use_id", "content", "is_error"}
_OF_A_CALL = _ANY_BLOCK | {"id", "call_id", "name", "args", "arguments", "input", "caller"}


def _is_signed(fields: dict[str, Any]) -> bool:
    """A framework keeps Anthropic's signature a level or two down."""
    if fields.get("signature") or fields.get("redactedData"):
        return True
    return fields.get("type") == "redacted_thinking" or any(
        _is_signed(each) for each in fields.values() if isinstance(each, dict)
    )


def add_thinking(entry: Entry, block: dict[str, Any], path: Path) -> None:
    pieces = [block.get(name) for name in ("thinking", "reasoning", "text")]
    pieces.append(fields_of(block.get("reasoning_content")).get("text"))
    for name in ("summary", "content"):
        pieces += (fields_of(each).get("text") for each in items_of(block.get(name)))
    text = "\n".join(as_text(each) for each in pieces if each)
    options = block.get("providerOptions")
    if _is_signed(block):
        add_signed(entry, text, block, path)
    elif block.keys() & {"id", "encrypted_content"} or "openai" in fields_of(options):
        add_sealed(entry, text, block)
        entry.has_uncounted |= bool(block.get("encrypted_content"))
    else:
        names = [name for name in ("thinking", "reasoning", "text") if block.get(name) == text]
        entry.parts.append(Part("thinking", text, (*path, names[0]) if names else None))


def _text_block_like(block: Any) -> Wrap:
    """Makes a block of text in the same format as `block`."""
    if not isinstance(block, dict):
        return str
    if "type" not in block:
        return lambda text: {"text": text}
    type = "input_text" if as_text(block["type"]).startswith("input_") else "text"
    return lambda text: {"type": type, "text": text}


def _add_image(entry: Entry, block: dict[str, Any], path: Path) -> None:
    fields = block | fields_of(block.get("source") or block.get("image_url"))
    data = fields.get(first_of(fields, "data", "base64", "url", "image", "image_url"))
    # A computer's output can be nothing but a screenshot.
    place = None if block["type"] == "computer_screenshot" else path
    add_image(entry, data, place, _text_block_like(block), fields.get("detail"))


def _add_other(entry: Entry, block: dict[str, Any], path: Path, kind: PartKind) -> None:
    """Add a document, a block of a tool that the vendor ran, or a kind that we do not know."""
    type = as_text(block.get("type"))
    if type == "compaction" and (block.get("content") or block.get("encrypted_content")):
        entry.required_as = "summary"
    if type.endswith(("_tool_use", "_tool_call")):
        entry.defines += (as_text(block.get("id")),)
    elif type.endswith("_tool_result"):
        entry.refers += (as_text(block.get("tool_use_id") or block.get("tool_call_id")),)
        kind = "result"
    elif type in _TEXTS or not type:
        entry.strays += (next((n for n in block if n not in _ANY_BLOCK), "type"),)
    if kind == "result" or type in ("document", "search_result"):
        add_keeping_shape(entry, block, path, kind)
    else:
        add_unknown(entry, block)


def add_block(entry: Entry, block: dict[str, Any], path: Path, kind: PartKind) -> None:
    type = as_text(block.get("type"))
    if "caller" in block and (caller := fields_of(block["caller"]).get("tool_id")):
        entry.refers += (as_text(caller),)
    if type in _TEXTS and isinstance(block.get("text"), str):
        entry.parts.append(Part(kind, block["text"], (*path, "text")))
        add_strays(entry, block, _OF_A_TEXT)
    elif type in CALL_BLOCKS:
        id = block.get("call_id") or block.get("id")
        name = first_of(block, "args", "arguments", "input")
        add_call(entry, id, block.get("name"), block.get(name), (*path, name))
        add_strays(entry, block, _OF_A_CALL)
    elif type == "tool_result":
        add_answer(entry, block.get("tool_use_id"))
        add_content(entry, block.get("content"), (*path, "content"), "result")
        add_strays(entry, block, _OF_A_RESULT)
    elif type in _THINKING or (type == "non_standard" and _is_signed(block)):
        add_thinking(entry, block, path)
    elif type in _IMAGES or (type == "file" and is_image(block.get("mediaType"))):
        _add_image(entry, block, path)
    elif type in _FILES or fields_of(block.get("source")).get("type") in _FILE_SOURCES:
        add_file(entry, block, kind, path, _text_block_like(block))
    else:
        _add_other(entry, block, path, kind)


def _join_results(entry: Entry, blocks: list[Any], starts: list[int], path: Path) -> None:
    """Take a result's many blocks as one text, since a mark for each would fill the window.

    Citations count the blocks that can be cited, so those must stay as they are.
    """
    is_cited = any(fields_of(each).get("citations") for each in blocks)
    if is_cited or any(part.kind == "media" for part in entry.parts[starts[0] :]):
        return
    ends = [*starts[1:], None]
    lines = [" ".join(p.text for p in entry.parts[a:b]) for a, b in zip(starts, ends, strict=True)]
    text_block = _text_block_like(blocks[0])
    entry.parts[starts[0] :] = [Part("result", "\n".join(lines), path, lambda t: [text_block(t)])]


def add_blocks(entry: Entry, blocks: Any, path: Path, kind: PartKind, read: BlockReader) -> None:
    """For a format in which every object in the list is a block."""
    if isinstance(blocks, list):
        starts, answers = [], entry.answers
        for n, block in enumerate(blocks):
            starts.append(len(entry.parts))
            add_blocks(entry, block, (*path, n), kind, read)
        if kind == "result" and len(blocks) > _MANY_BLOCKS and entry.answers == answers:
            _join_results(entry, blocks, starts, path)
    elif isinstance(blocks, dict):
        start, answers = len(entry.parts), entry.answers
        read(entry, blocks, path, kind)
        for part in entry.parts[start:] if kind == "user" and entry.answers == answers else ():
            part.is_upload = part.kind == "media"
    else:
        add_text(entry, blocks, path, kind)


def _is_block(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, dict) and "type" in value)


def add_content(entry: Entry, content: Any, path: Path, kind: PartKind) -> None:
    if isinstance(content, str):
        entry.parts.append(Part(kind, content, path))
    elif (isinstance(content, list) and any(map(_is_block, content))) or (
        isinstance(content, dict) and content.get("type") in _TEXTS + _IMAGES
    ):
        add_blocks(entry, content, path, kind, add_block)
    elif content is not None and content != []:
        add_text(entry, content, path, kind)
