"""Add calls, results, thinking and images to an entry, whatever shape a format gives them."""

import json
from typing import Any

from whatfits.transcripts.formats.shared.images import image_size
from whatfits.transcripts.formats.shared.unknown import add_unknown, as_text
from whatfits.transcripts.model import Entry, Image, Part, PartKind, Wrap
from whatfits.transcripts.paths import Path


def text_block(text: str) -> dict[str, str]:
    return {"type": "text", "text": text}


def add_call(entry: Entry, id: Any, name: Any, arguments: Any, path: Path | None) -> None:
    call = as_text(id), as_text(name)
    entry.calls += (call,)
    entry.labels += call
    wrap = None if isinstance(arguments, str) else json.loads
    entry.parts.append(Part("call", as_text(arguments), path, wrap))


def add_answer(entry: Entry, id: Any) -> None:
    answer = (as_text(id),)
    entry.answers += answer
    entry.labels += answer


def add_text(
    entry: Entry, value: Any, path: Path, kind: PartKind, wrap: Wrap | None = None
) -> None:
    """A text, or data that a text can stand in for, as it can for a tool's own."""
    if isinstance(value, str):
        entry.parts.append(Part(kind, value, path))
    elif value is not None:
        part = add_unknown(entry, value, kind)
        if kind == "result":
            part.path, part.wrap = path, wrap


def add_signed(entry: Entry, text: Any, path: Path, stand_in: Wrap | None = text_block) -> None:
    """Signed thinking can go only as a whole block, so `path` is the block's."""
    entry.parts.append(Part("thinking", as_text(text), path, stand_in))
    entry.signed += (entry.parts[-1],)
    entry.has_uncounted |= not text


def add_image(
    entry: Entry, data: Any, path: Path | None, stand_in: Wrap = text_block, detail: object = None
) -> None:
    """`path` is the block's, and `stand_in` makes a block of text that may take its place."""
    size = data if isinstance(data, tuple) else image_size(data)
    entry.parts.append(Part("media", "", path, stand_in))
    entry.images += (Image(entry.parts[-1], size, detail),)
    entry.has_uncounted |= size is None and detail != "low"


def add_file(entry: Entry, block: Any) -> None:
    """What a vendor makes of a file, a sound or a video cannot be seen."""
    add_unknown(entry, block)
    entry.has_uncounted = True


def is_image(media_type: Any) -> bool:
    return isinstance(media_type, str) and media_type.startswith("image")


def fields_of(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def first_of(fields: dict[str, Any], *names: str) -> str:
    """The first of these spellings that `fields` uses, or else the last."""
    return next((name for name in names if name in fields), names[-1])


def absorb(entry: Entry, other: Entry) -> None:
    """For a record that holds many messages, and must stay as it is."""
    entry.labels += other.labels
    entry.parts += other.parts
    entry.images += other.images
    entry.has_uncounted |= other.has_uncounted
    for part in other.parts:
        part.path = None
