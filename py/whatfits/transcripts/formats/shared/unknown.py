"""What a reader does not know is counted all the same. Only blobs are left out."""

from collections.abc import Iterator, Mapping, Set
from typing import Any

from whatfits.patterns import re
from whatfits.transcripts.model import Entry, Part, PartKind, as_json
from whatfits.transcripts.paths import Path

_BLOB_FIELDS = (
    *("encrypted_content", "encrypted_index", "signature", "fingerprint"),
    *("base64", "file_data"),
)
_BLOB = r"data:[\w/+.;=-]*;base64,|(?=[^a-z]*+[a-z])(?=[^A-Z]*+[A-Z])[A-Za-z0-9+/_=\r\n-]{200,}\Z"
# Names under which programs keep what no model is sent.
_BOOKKEEPING = re.compile(
    r"(?:.*_)?(?:id|uuid|at|time|timestamp|date|type|kind|role|model|status|state|signature)s?\Z"
    r"|.*(?:Id|At|Time|Type|[mM]etadata)\Z|(?:meta|extra|usage|citations|annotations|artifact)\Z"
    r"|provider_?(?:[oO]ptions|details|specific_fields)\Z"
)
_LONGEST_LABEL = 80
_LONG_TEXT = 200
_TEXT_FIELDS = ("text", "data", "content", "output", "stdout", "stderr", "logs")


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else as_json(value)


def without_blobs(value: Any) -> Any:
    """A copy in which base64 and encrypted strings are empty."""
    if isinstance(value, str):
        return "" if re.match(_BLOB, value) else value
    if isinstance(value, bytes):
        return ""
    if isinstance(value, list):
        return [without_blobs(each) for each in value]
    if isinstance(value, dict):
        is_encoded = value.get("type") in ("base64", "redacted_thinking")
        blobs = (*_BLOB_FIELDS, "data") if is_encoded else _BLOB_FIELDS
        return {
            name: "" if name in blobs and isinstance(each, str) else without_blobs(each)
            for name, each in value.items()
        }
    return value


def blobs_in(value: Any) -> Iterator[str | bytes]:
    if isinstance(value, bytes) or (isinstance(value, str) and re.match(_BLOB, value)):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from blobs_in(each)


def add_keeping_shape(entry: Entry, value: Any, path: Path, kind: PartKind) -> None:
    """Add a block that must keep its fields, such as a document. Its texts may be shortened."""
    texts = []

    def without_texts(inner: Any, where: Path) -> Any:
        if isinstance(inner, dict):
            return {name: without_texts(each, (*where, name)) for name, each in inner.items()}
        if isinstance(inner, list):
            return [without_texts(each, (*where, n)) for n, each in enumerate(inner)]
        if not (isinstance(inner, str) and inner):
            return inner
        if where[-1] not in _TEXT_FIELDS and not (len(inner) > _LONG_TEXT and " " in inner):
            return inner
        texts.append(Part(kind, inner, where))
        return ""

    visible = without_blobs(value)
    if visible != value:  # The vendor may check what goes with its encrypted data.
        add_unknown(entry, value)
    else:
        add_unknown(entry, without_texts(value, path))
        entry.parts += texts


def add_unknown(entry: Entry, value: Any, kind: PartKind = "other") -> Part:
    """It is counted as its JSON, and never rewritten."""
    visible = without_blobs(value)
    entry.has_uncounted |= visible != value
    entry.parts.append(Part(kind, as_text(visible)))
    return entry.parts[-1]


def _strings(name: object, value: Any) -> Iterator[str]:
    if _BOOKKEEPING.match(str(name)):
        return
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _strings("", each)
    elif isinstance(value, dict):
        for inner, each in value.items():
            yield from _strings(inner, each)


def _is_prose(text: str) -> bool:
    return " " in text or "\n" in text or len(text) > _LONGEST_LABEL or not text.isascii()


def add_strays(entry: Entry, fields: Mapping[str, Any], known: Set[str]) -> None:
    """Count the text in fields that are not `known`, unless it repeats the message's own.

    A single word is taken for a label, unless it is all that a message says.
    """
    if fields.keys() <= known:
        return
    own = "".join([part.text for part in entry.parts])
    is_silent = not own and entry.index is not None
    for name, value in fields.items():
        if name not in known:
            texts = [
                text
                for text in _strings(name, value)
                if text not in own and (is_silent or _is_prose(text))
            ]
            visible = without_blobs(texts)
            entry.has_uncounted |= visible != texts
            if any(visible):
                entry.parts.append(Part("other", "\n".join(visible)))
                entry.strays += (str(name),)
