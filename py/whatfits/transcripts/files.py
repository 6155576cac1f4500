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
from whatfits.inputs.json_text import (
    NEXT_VALUE,
    check_lines,
    has_lost_start,
    parse_json_values,
    without_fence,
)
from whatfits.inputs.python_text import check_python_limits, parse_python
from whatfits.inputs.text import MAX_BYTES, check_text_size, decode
from whatfits.transcripts.conversations import error_message, has_no_messages, is_message
from whatfits.transcripts.errors import TranscriptError

EXPORTED = r"(^|/)conversations(-[0-9]+)?\.json$"
"""The files in an export that hold conversations."""
ZIP_START = b"PK\x03\x04"
# "[10:32] Ann: hello" starts with a bracket too, but is plain text.
_JSON_START = (
    r"""\{\s*(["'}/]|\w+:|$)|\[\s*([]["{/#]|$|[A-Z]\w+\(\s*(\w+=|["']))|"\s*(\\?"|\\n|[{\[])"""
)
_PYTHON_START = r"[\s{\[]*'|\s*\[\s*[A-Z]"
# What stands before data in a program, or in a notebook's output.
_ASSIGNMENT = (
    r"(?:(?:const|let|var) +)?(?=[\w.]+(?:: *[\w.\[\], ]+)? *= *(?:[{\[]|[\w.]+\(\s*\w+=))"
    r"|Out ?\[\d+\]:(?=\s*[{\[])"
)
_MOST_ENCODINGS = 3
# How PNG, JPEG, GIF, WebP, HEIC, AVIF, TIFF and BMP files start, then SVG and a data URL.
_IMAGE_START = (
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(hei|mif|avi)|II\*\0|MM\0\*"
    rb"|BM....\0{4}|\s*(<\?xml[^>]*>\s*)?<svg|\s*data:image/"
)
_OTHER_FILE_STARTS = {b"%PDF-": "PDF", b"\x1f\x8b": "gzip", b"SQLite format": "SQLite"}
# How the vendors' SDKs print an error, and how a stream sends one.
_PRINTED_ERROR = r"\s*(?:(?:[\w.]+: )?Error code: \d+ - |event: ?error\s+data: ?)(?=\{)"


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
    if error.code not in ("plain_text", "not_json", "too_deep"):
        raise error
    is_python = error.code == "not_json" and re.match(_PYTHON_START, text)
    # It may also be JSON with Python's None, or a comma too many. Python would misread \/.
    if error.code == "not_json" and not is_python and "\\/" not in text:
        with suppress(InputError):
            return _as_python(text)
    check_lines(text)
    if error.code != "too_deep" and has_lost_start(text):
        raise InputError("lost_start")
    if is_python:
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
        if re.match(_PYTHON_START, text):  # Even to try it as JSON takes memory.
            check_python_limits(text)
        values = parse_json_values(text)
    except InputError as error:
        values = _after_json_failed(text, error)
    if all(isinstance(each, str) for each in values) and encodings < _MOST_ENCODINGS:
        return _values("\n".join(values), encodings + 1)
    return values


def _check_kind_of_file(source: bytes | str) -> None:
    start = source[:200].encode(errors="replace") if isinstance(source, str) else source[:200]
    if re.match(_IMAGE_START, start):
        raise InputError("image_file")
    for signature, kind in _OTHER_FILE_STARTS.items():
        if start.startswith(signature):
            raise InputError("other_file", kind=kind)


def _check_for_errors(values: list[Any], text: str) -> None:
    """An agent's log may have errors among its own lines. Messages and requests may not."""
    first = values[0]
    if is_message(first) and "role" not in first and not error_message(first):
        return
    for number, value in enumerate(values):
        if said := error_message(value):
            lines = [n for n, line in enumerate(text.split("\n"), 1) if line.strip()]
            if len(lines) == len(values) > 1:
                raise InputError("error_line", line=lines[number], said=said)
            raise InputError("error_body", said=said)


def _load_text(source: bytes | str) -> TranscriptFile:
    _check_kind_of_file(source)
    text = decode(source)
    if isinstance(source, str):
        check_text_size(source)
    text = without_fence(text)
    if printed := re.match(_PRINTED_ERROR, text):
        text = text[printed.end() :]
    values = _values(curl_body(text) if is_curl(text) else text)
    _check_for_errors(values, text)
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
    # The page unzips without Python, and so is spared the download of `zipfile`.
    from whatfits.transcripts.exports import unzipped

    return join_export(unzipped(stream, EXPORTED))


def load_transcript(source: bytes | str | BinaryIO) -> TranscriptFile:
    """Parse a file, or its contents: JSON, JSON Lines, Python, a curl command or a zipped export.

    Raises TranscriptError.
    """
    try:
        file = _load(source)
    except InputError as error:
        raise TranscriptError(error.code, **error.values) from None  # type: ignore[arg-type]
    if has_no_messages(file.data):
        raise TranscriptError("empty_list")
    return file
