"""What is not text: images are priced by their size, and other blobs are left out of the count."""

import binascii
import re
from typing import Any

PATCH_PIXELS = 28
MOST_IMAGE_TOKENS = 1568
LOW_DETAIL_TOKENS = 85

_HEADER_CHARACTERS = 2**17  # A JPEG's size can come after a thumbnail.
_BLOB_FIELDS = ("encrypted_content", "encrypted_index", "signature", "base64", "file_data")
_BLOB = r"data:[\w/+.;=-]*;base64,|[A-Za-z0-9+/_=\r\n-]{200,}\Z"


def _jpeg_size(data: bytes) -> tuple[int, int] | None:
    at = 2
    while at + 9 <= len(data) and data[at] == 0xFF:
        if data[at + 1] in (0xC0, 0xC1, 0xC2):  # The start of a frame.
            return int.from_bytes(data[at + 7 : at + 9]), int.from_bytes(data[at + 5 : at + 7])
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return None


def _image_size(encoded: str) -> tuple[int, int] | None:
    start = encoded.find(",", 0, 100) + 1  # Past the head of a data: URL.
    head = encoded[start : start + _HEADER_CHARACTERS]
    try:
        data = binascii.a2b_base64(head + "==")
    except ValueError:
        return None
    if data.startswith(b"\x89PNG"):
        return int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
    if data.startswith(b"GIF8"):
        return int.from_bytes(data[6:8], "little"), int.from_bytes(data[8:10], "little")
    return _jpeg_size(data) if data.startswith(b"\xff\xd8") else None


def image_tokens(block: dict[str, Any]) -> int:
    """Anthropic's rule, a token a patch. An image of unknown size costs the most that any can."""
    inner = block.get("source") or block.get("image_url")
    fields = block | inner if isinstance(inner, dict) else block
    if fields.get("detail") == "low":
        return LOW_DETAIL_TOKENS
    for name in ("data", "base64", "url", "image_url"):
        if isinstance(fields.get(name), str) and (size := _image_size(fields[name])) and all(size):
            across, down = (-(-pixels // PATCH_PIXELS) for pixels in size)
            return min(across * down, MOST_IMAGE_TOKENS)
    return MOST_IMAGE_TOKENS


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
