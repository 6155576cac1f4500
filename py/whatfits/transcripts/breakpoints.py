"""Keep a prompt cache's breakpoints when the blocks that had them are cut.

Without a breakpoint, Anthropic and Bedrock cache nothing. One that loses its block moves on to the
end of the next message from the user or a tool, so it still covers all that it covered.
"""

from typing import Any, NamedTuple

from whatfits.transcripts.formats.shared.format import WRAPPERS
from whatfits.transcripts.formats.shared.parts import fields_of, items_of
from whatfits.transcripts.paths import Path, follow

_FIELDS = ("cache_control", "prompt_cache_breakpoint")
_ON_A_MESSAGE = (*_FIELDS, "providerOptions")
_CONTENT = ("content", "output", "parts")


class Breakpoint(NamedTuple):
    fields: dict[str, Any]
    block_at: Path = ()
    """Where it lies, if it is a block of its own, as on Bedrock, and not a field of one."""
    is_on_message: bool = False


def _own(value: dict[str, Any]) -> dict[str, Any]:
    """The fields of a message or a block that make it a breakpoint."""
    fields = {name: value[name] for name in _FIELDS if value.get(name)}
    options = fields_of(value.get("providerOptions"))  # Vercel's AI SDK has them by vendor.
    if any(fields_of(each).keys() & {"cacheControl", "cachePoint"} for each in options.values()):
        fields["providerOptions"] = options
    return fields


def _in_blocks(blocks: Any, path: Path = ()) -> list[Breakpoint]:
    found = []
    for n, block in enumerate(map(fields_of, items_of(blocks))):
        if "cachePoint" in block or block.get("kind") == "cache-point":
            found.append(Breakpoint(block, block_at=(*path, n)))
        else:
            found += _in_blocks(block.get("content"), (*path, n, "content"))
            if fields := _own(block):
                found.append(Breakpoint(fields))
    return found


def _content_path(record: dict[str, Any]) -> Path:
    path: Path = next(((n,) for n in WRAPPERS if isinstance(record.get(n), dict)), ())
    return (*path, next((name for name in _CONTENT if name in follow(record, path)), "content"))


def breakpoints_in(record: dict[str, Any]) -> list[Breakpoint]:
    if isinstance(record.get("content"), str) and record.keys().isdisjoint(_ON_A_MESSAGE):
        return []  # Most messages are like this, and a long history has many to look at.
    path = _content_path(record)
    found = _in_blocks(follow(record, path[:-1]).get(path[-1]), path)
    if fields := _own(record):
        found.append(Breakpoint(fields, is_on_message=True))
    return found


def placed(
    point: Breakpoint, block: Any, message: Any, record: dict[str, Any], text_type: str
) -> dict[Path, Any]:
    """The changes that put `point` at the end of a message, or none if it cannot go there.

    `block` is the breakpoint's own block, if it has one. It and `message` may be an SDK's objects,
    and `record` is the message as plain data.
    """
    if point.is_on_message:
        return {} if _own(record) else {(name,): each for name, each in point.fields.items()}
    path = _content_path(record)
    content = follow(record, path[:-1]).get(path[-1])
    is_pydantic_ai = bool(point.block_at) and "kind" in point.fields
    if is_pydantic_ai and content:  # There, only a user's prompt can have a breakpoint.
        last = fields_of(content[-1])
        path = (*path, len(content) - 1, "content")
        content = last.get("content") if last.get("part_kind") == "user-prompt" else None
    if isinstance(content, str) and content:
        blocks = content = [content if is_pydantic_ai else {"type": text_type, "text": content}]
    elif isinstance(content, list) and content and not _in_blocks(content[-1:]):
        blocks = list(follow(message, path))
    else:
        return {}
    if point.block_at:
        return {path: [*blocks, block]}
    last_block = content[-1]
    if isinstance(last_block, str):
        last_block = {"type": text_type, "text": last_block}
    return {path: [*blocks[:-1], fields_of(last_block) | point.fields]}
