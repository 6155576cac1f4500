"""Parse JSON that a person brought, within limits."""

import base64
import json
import re
from collections.abc import Mapping
from typing import Any

from whatfits.lab.strings import InputError, excerpt

MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_DEPTH = 100


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("too_big", megabytes=MAX_MEGABYTES)


def read_upload(file: Mapping[str, Any]) -> bytes:
    """The page sends a file's `size`, and unless that is over the limit its `data` in base64."""
    check_size(file["size"])
    if file["data"] is None:
        raise InputError("unreadable")
    return base64.b64decode(file["data"])


def _check_depth(text: str) -> None:
    # The parser recurses in C, and in a browser that overflow kills the interpreter.
    outside_strings = "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    depth = 0
    for bracket in re.finditer(r"[][{}]", outside_strings):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_DEPTH:
            raise InputError("too_deep", most=MAX_DEPTH)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise InputError("repeated_name", name=excerpt(name))
        members[name] = value
    return members


def _integer(digits: str) -> int | float:
    # Python refuses thousands of digits. As a float, the field can say "too large" instead.
    return int(digits) if len(digits) < 100 else float(digits)


def parse_json(source: bytes | str) -> Any:
    check_size(len(source))
    try:
        text = source if isinstance(source, str) else source.decode(json.detect_encoding(source))
    except UnicodeDecodeError:
        raise InputError("encoding") from None
    if not text.strip():
        raise InputError("empty_file")
    _check_depth(text)
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise InputError("not_json", line=error.lineno, column=error.colno) from None


def open_versioned(data: object, format_name: str, newest: int) -> dict[str, Any]:
    """Check a file's `format` and `version`, and return its other members."""
    if not isinstance(data, dict) or data.get("format") != format_name:
        raise InputError("wrong_format", format=format_name)
    version = data.get("version")
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise InputError("no_version", newest=newest)
    if version > newest:
        raise InputError("newer_version", version=excerpt(version), newest=newest)
    return {name: value for name, value in data.items() if name not in ("format", "version")}
