"""Transcript files as people save them, and the text to write back."""

import json
import re
from dataclasses import dataclass
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import NEXT_VALUE, parse_json_values, without_fence
from whatfits.inputs.text import check_text_size, decode
from whatfits.transcripts.conversations import is_message
from whatfits.transcripts.errors import TranscriptError

# "[10:32] Ann: hello" starts with a bracket too, but is plain text.
_JSON_START = r"""\{\s*(["'}/]|\w+:|$)|\[\s*([]["{/]|$)"""


@dataclass(frozen=True)
class TranscriptFile:
    data: Any
    """The parsed JSON. For JSON Lines, the list of the lines' values."""
    is_lines: bool = False
    is_indented: bool = False

    def dump(self, data: Any) -> str:
        """`data` as text, laid out as this file was."""
        indent = 2 if self.is_indented else None
        values = data if self.is_lines else [data]
        text = "".join(json.dumps(v, ensure_ascii=False, indent=indent) + "\n" for v in values)
        # UTF-8 has no bytes for a lone surrogate. Python's escape for one is also JSON's.
        return text.encode(errors="backslashreplace").decode()


def _load(source: bytes | str) -> TranscriptFile:
    text = decode(source)
    if isinstance(source, str):
        check_text_size(source)
    text = without_fence(text)
    if not (start := NEXT_VALUE.search(text)):
        raise InputError("empty_file")
    content = text[start.start() :].rstrip()
    if not re.match(_JSON_START, content):
        raise InputError("plain_text", line=text.count("\n", 0, start.start()) + 1)
    values = parse_json_values(text)
    if len(values) > 1 or is_message(values[0]):
        return TranscriptFile(values, is_lines=True)
    return TranscriptFile(values[0], is_indented="\n" in content)


def load_transcript(source: bytes | str) -> TranscriptFile:
    """Parse the contents of a JSON or JSON Lines file. Raises TranscriptError."""
    try:
        return _load(source)
    except InputError as error:
        raise TranscriptError(error.code, **error.values) from None  # type: ignore[arg-type]
