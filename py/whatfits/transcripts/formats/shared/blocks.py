"""Read a message's content. Vendors' kinds of block do not clash, so one reader serves them all."""

from typing import Any

from whatfits.transcripts.formats.shared.media import image_tokens, without_blobs
from whatfits.transcripts.model import Entry, Part, PartKind, Path, as_json

_TEXTS = ("text", "input_text", "output_text")
_IMAGES = ("image", "image_url", "input_image", "computer_screenshot")
CALL_BLOCKS = ("tool_use", "tool_call", "function_call")


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else as_json(value)


def add_call(entry: Entry, id: Any, name: Any, arguments: Any, path: Path | None) -> None:
    call = as_text(id), as_text(name)
    entry.calls += (call,)
    entry.labels += call
    entry.parts.append(Part("call", as_text(arguments), path))


def add_answer(entry: Entry, id: Any) -> None:
    answer = (as_text(id),)
    entry.answers += answer
    entry.labels += answer


def add_unknown(entry: Entry, value: Any, kind: PartKind = "other") -> None:
    """What we do not know is counted as its JSON, and never rewritten."""
    visible = without_blobs(value)
    entry.has_uncounted |= visible != value
    entry.parts.append(Part(kind, as_text(visible)))


def add_reasoning(entry: Entry, item: dict[str, Any]) -> None:
    entry.has_uncounted |= bool(item.get("encrypted_content"))
    pieces = [item.get("reasoning")]
    for name in ("summary", "content"):
        if isinstance(item.get(name), list):
            pieces += [each.get("text") for each in item[name] if isinstance(each, dict)]
    entry.parts.append(Part("thinking", "\n".join(as_text(each) for each in pieces if each)))


def _add_block(entry: Entry, block: dict[str, Any], path: Path, kind: PartKind) -> None:
    type = block.get("type")
    if type in _TEXTS and isinstance(block.get("text"), str):
        entry.parts.append(Part(kind, block["text"], (*path, "text")))
    elif type in CALL_BLOCKS:
        id = block.get("call_id") or block.get("id")
        name = next((name for name in ("args", "arguments") if name in block), "input")
        add_call(entry, id, block.get("name"), block.get(name), (*path, name))
    elif type == "tool_result":
        add_answer(entry, block.get("tool_use_id"))
        add_content(entry, block.get("content"), (*path, "content"), "result")
    elif type == "thinking":
        entry.is_signed |= bool(block.get("signature"))
        entry.parts.append(Part("thinking", as_text(block.get("thinking"))))
    elif type == "redacted_thinking":
        entry.is_signed = entry.has_uncounted = True
    elif type == "reasoning":
        add_reasoning(entry, block)
    elif type in _IMAGES:
        entry.parts.append(Part("media", "", hidden_cost=image_tokens(block)))
    else:
        add_unknown(entry, block)


def _is_block(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, dict) and "type" in value)


def add_content(entry: Entry, content: Any, path: Path, kind: PartKind) -> None:
    if isinstance(content, str):
        entry.parts.append(Part(kind, content, path))
    elif isinstance(content, list) and any(map(_is_block, content)):
        for n, block in enumerate(content):
            if isinstance(block, dict):
                _add_block(entry, block, (*path, n), kind)
            else:
                add_content(entry, block, (*path, n), kind)
    elif isinstance(content, dict) and content.get("type") in _TEXTS + _IMAGES:
        _add_block(entry, content, path, kind)
    elif content is not None and content != []:
        add_unknown(entry, content, kind)
        if kind == "result":  # A tool's own data, which a string can stand in for.
            entry.parts[-1].path = path
