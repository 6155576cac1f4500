"""Add calls, results, thinking and images to an entry, whatever shape a format gives them."""

import json
from collections.abc import Iterator
from typing import Any

from whatfits.transcripts.formats.shared.images import image_size, pages_in, text_in
from whatfits.transcripts.formats.shared.unknown import add_unknown, as_text, blobs_in
from whatfits.transcripts.model import Entry, Image, Part, PartKind, Wrap
from whatfits.transcripts.paths import Path

_ENCRYPTED = frozenset(
    (
        *("signature", "data", "redactedData", "redactedContent"),
        *("encrypted_content", "reasoningEncryptedContent"),
    )
)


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
    entry.answer_starts += (len(entry.parts),)
    entry.labels += answer


def add_text(
    entry: Entry, value: Any, path: Path, kind: PartKind, wrap: Wrap | None = None
) -> None:
    """A text, or data that a text can stand in for, as it can for a tool's own."""
    if isinstance(value, str):
        entry.parts.append(Part(kind, value, path))
    elif value is not None and kind == "result":  # The model reads a tool's data as JSON.
        entry.parts.append(Part(kind, as_text(value), path, wrap))
    elif value is not None:
        add_unknown(entry, value, kind)


def _encrypted_length(value: Any) -> int:
    """Each framework has its own name and place for the encrypted thinking."""
    lengths = [0]
    for name, each in fields_of(value).items():
        if name in _ENCRYPTED and isinstance(each, str | bytes):
            lengths.append(len(each) if isinstance(each, str) else len(each) * 4 // 3)
        lengths.append(_encrypted_length(each))
    return max(lengths)


def add_sealed(entry: Entry, text: Any, block: dict[str, Any]) -> Part:
    """Add thinking that is encrypted or that the vendor holds. `text` is at most its summary."""
    entry.parts.append(Part("thinking", as_text(text)))
    entry.sealed += ((entry.parts[-1], _encrypted_length(block)),)
    return entry.parts[-1]


def add_signed(
    entry: Entry, text: Any, block: dict[str, Any], path: Path, stand_in: Wrap | None = text_block
) -> None:
    """Signed thinking can go only as a whole block, so `path` is the block's."""
    part = add_sealed(entry, text, block)
    part.path, part.wrap = path, stand_in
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


def add_file(
    entry: Entry, block: Any, kind: PartKind, path: Path | None, stand_in: Wrap = text_block
) -> None:
    """Add a document, a sound or a video. What a vendor makes of it can only be estimated."""
    data = max(blobs_in(block), key=len, default="")
    if text := text_in(data):  # A text file is read as its text, and so can be cut like one.
        entry.parts.append(Part(kind, text, path, stand_in))
        return
    part = add_unknown(entry, block, "media")
    part.path, part.wrap = path, stand_in
    entry.images += (Image(part, None, None, pages_in(data)),)
    entry.has_uncounted = True


def _thought_signatures(value: Any) -> Iterator[str | bytes]:
    for name, each in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(name, str) and "hought" in name and "ignature" in name:
            # LangChain keeps them in a dict, by the call's id.
            found = each.values() if isinstance(each, dict) else [each]
            yield from (one for one in found if isinstance(one, str | bytes))
        elif isinstance(each, dict | list) and each and name not in ("args", "input"):
            yield from _thought_signatures(each)


def add_thought_signatures(entry: Entry, record: Any) -> None:
    """Gemini signs a call, in whatever format it is kept. A signed call may not change."""
    signatures = dict.fromkeys(filter(None, _thought_signatures(record)))
    for signature in signatures:
        add_sealed(entry, "", {"signature": signature})
        entry.has_uncounted = True
    # Of several calls at once, only the first is signed.
    for part in [each for each in entry.parts if each.kind == "call"][: len(signatures)]:
        part.path = None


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
