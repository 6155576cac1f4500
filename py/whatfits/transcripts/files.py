"""Transcript files as people save them, and the text to write back."""

import io
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

from whatfits.inputs.curl import curl_body, is_curl
from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import NEXT_VALUE, has_lost_start, parse_json_values, without_fence
from whatfits.inputs.python_text import parse_python
from whatfits.inputs.text import MAX_BYTES, check_text_size, decode
from whatfits.transcripts.conversations import is_message
from whatfits.transcripts.errors import TranscriptError

EXPORTED = r"(^|/)conversations(-[0-9]+)?\.json$"
"""The files in an export that hold conversations."""
ZIP_START = b"PK\x03\x04"
# "[10:32] Ann: hello" starts with a bracket too, but is plain text.
_JSON_START = (
    r"""\{\s*(["'}/]|\w+:|$)|\[\s*([]["{/#]|$|[A-Z]\w+\(\s*(\w+=|["']))|"\s*(\\?"|\\n|[{\[])"""
)
# What stands before data in a program, or in a notebook's output.
_ASSIGNMENT = (
    r"(?:(?:const|let|var) +)?(?=[\w.]+(?:: *[\w.\[\], ]+)? *= *(?:[{\[]|[\w.]+\(\s*\w+=))"
    r"|Out ?\[\d+\]:(?=\s*[{\[])"
)
_MOST_ENCODINGS = 3


@dataclass(frozen=True)
class TranscriptFile:
    data: Any
    """The parsed JSON. For JSON Lines, the list of the lines' values."""
    is_lines: bool = False
    is_indented: bool = False

    def dump(self, data: Any) -> str:
        """`data` as JSON, laid out as this file was."""
        indent = 2 if self.is_indented else None
        values = data if self.is_lines else [data]
        text = "".join(json.dumps(v, ensure_ascii=False, indent=indent) + "\n" for v in values)
        # UTF-8 has no bytes for a lone surrogate. Python's escape for one is also JSON's.
        return text.encode(errors="backslashreplace").decode()


def _as_python(text: str) -> list[Any]:
    start = len(text) - len(text.lstrip())
    try:
        return parse_python("\n" * text.count("\n", 0, start) + text[start:].rstrip())
    except SyntaxError as fault:
        raise InputError("not_python", line=fault.lineno or 1) from None


def _after_json_failed(text: str, error: InputError) -> list[Any]:
    """It may be Python. If it is neither, the fault is told in the terms of what it looks like."""
    if re.match(r"[\s{\[]*'|\s*\[\s*[A-Z]", text):
        return _as_python(text)
    if "\\/" not in text:  # Python would read this escape otherwise.
        with suppress(InputError):
            return _as_python(text)
    raise error


def _values(text: str, encodings: int = 1) -> list[Any]:
    if not (start := NEXT_VALUE.search(text)):
        raise InputError("empty_file")
    content, line = text[start.start() :], text.count("\n", 0, start.start()) + 1
    if assignment := re.match(_ASSIGNMENT, content):
        return _as_python("\n" * (line - 1) + content[assignment.end() :])
    try:
        if not re.match(_JSON_START, content.rstrip()):
            raise InputError("plain_text", line=line)
        values = parse_json_values(text)
    except InputError as error:
        if error.code in ("plain_text", "not_json") and has_lost_start(content):
            raise InputError("lost_start") from None
        if error.code != "not_json":
            raise
        values = _after_json_failed(text, error)
    if all(isinstance(each, str) for each in values) and encodings < _MOST_ENCODINGS:
        return _values("\n".join(values), encodings + 1)
    return values


def _load_text(source: bytes | str) -> TranscriptFile:
    text = decode(source)
    if isinstance(source, str):
        check_text_size(source)
    text = without_fence(text)
    values = _values(curl_body(text) if is_curl(text) else text)
    if len(values) > 1 or is_message(values[0]):
        return TranscriptFile(values, is_lines=True)
    return TranscriptFile(values[0], is_indented="\n" in text.strip())


def join_export(files: Sequence[bytes]) -> TranscriptFile:
    """A large export is split over several files."""
    lists = [_load_text(each).data for each in files]
    conversations = [each for data in lists if isinstance(data, list) for each in data]
    if not conversations:
        raise InputError("not_an_export")
    return TranscriptFile(conversations)


def _load(source: bytes | str | BinaryIO) -> TranscriptFile:
    if not isinstance(source, bytes | str):
        start = source.read(MAX_BYTES + 1)  # One byte past the limit is enough to refuse it by.
        if not start.startswith(ZIP_START):
            return _load_text(start)
        stream = source if source.seekable() else io.BytesIO(start + source.read())
    elif isinstance(source, bytes) and source.startswith(ZIP_START):
        stream = io.BytesIO(source)
    else:
        return _load_text(source)
    from whatfits.transcripts.exports import unzipped  # A page unzips without Python.

    return join_export(unzipped(stream))


def load_transcript(source: bytes | str | BinaryIO) -> TranscriptFile:
    """Parse a file, or its contents: JSON, JSON Lines, Python, a curl command or a zipped export.

    Raises TranscriptError.
    """
    try:
        return _load(source)
    except InputError as error:
        raise TranscriptError(error.code, **error.values) from None  # type: ignore[arg-type]
