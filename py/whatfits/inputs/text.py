"""Bytes to text, within the limit on a file's size."""

import base64
import json
from collections.abc import Mapping
from typing import Any

from whatfits.inputs.errors import InputError

MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 2**20


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("too_big", megabytes=MAX_MEGABYTES)


def check_text_size(text: str) -> None:
    """By its size as a UTF-8 file."""
    check_size(len(text) if text.isascii() else len(text.encode(errors="replace")))


def read_upload(file: Mapping[str, Any]) -> bytes:
    """The page sends a file's `size`, and unless that is over the limit its `data` in base64."""
    check_size(file["size"])
    if file["data"] is None:
        raise InputError("unreadable")
    return base64.b64decode(file["data"])


def decode(source: bytes | str) -> str:
    """UTF-8 or UTF-16, as `json.loads` would read it. No byte-order mark is left at the start."""
    check_size(len(source))
    if isinstance(source, str):
        return source.removeprefix("\ufeff")
    try:
        return source.decode(json.detect_encoding(source))
    except UnicodeDecodeError as error:
        # A line that was cut off may end in half of a character.
        is_cut = error.encoding == "utf-8" and error.object[error.end : error.end + 1] in b"\r\n"
        if is_cut and error.object.lstrip().startswith((b"{", b"[")):
            raise InputError("cut_character", line=source.count(b"\n", 0, error.end) + 1) from None
        raise InputError("encoding") from None
