"""What an image or a file costs: its size from its data, and each vendor's formula."""

import binascii
import re
from math import ceil, sqrt
from typing import Any

Size = tuple[int, int]
USUAL_SIZE = (1920, 1080)
"""Taken for an image whose own size cannot be seen."""
_HEADER_CHARACTERS = 2**17  # A JPEG's size can come after a thumbnail.
_URL_SAFE = str.maketrans("-_", "+/")
_OLDER_CLAUDE = r"claude-(3|[a-z]+-4(?![-.][7-9]\b))"
_OPENAI = r"gpt|openai|codex|\bo[134]\b"
# The tokens for any image, and for each tile.
_TILED = {
    r"gpt-4o-mini": (2833, 5667),
    r"gpt-4(?!\.1-(mini|nano))": (85, 170),
    r"\bo[13]\b": (75, 150),
    r"gpt-5(\.1)?(?![.\d]|-mini|-nano)": (70, 140),
}
# The tokens for each patch, on models that take at most 1,536 patches.
_SMALL = {r"gpt-4\.1-mini|gpt-5-mini": 1.62, r"gpt-4\.1-nano|gpt-5-nano": 2.46, r"o4-mini": 1.72}


def _jpeg_size(data: bytes) -> Size | None:
    at = 2
    while at + 9 <= len(data) and data[at] == 0xFF:
        if data[at + 1] in (0xC0, 0xC1, 0xC2):  # The start of a frame.
            return int.from_bytes(data[at + 7 : at + 9], "big"), int.from_bytes(
                data[at + 5 : at + 7], "big"
            )
        at += 2 + int.from_bytes(data[at + 2 : at + 4], "big")
    return None


def _webp_size(data: bytes) -> Size:
    def number(start: int, end: int) -> int:
        return int.from_bytes(data[start:end], "little")

    if data[12:16] == b"VP8X":
        return number(24, 27) + 1, number(27, 30) + 1
    if data[12:16] == b"VP8L":
        return (number(21, 25) & 0x3FFF) + 1, (number(21, 25) >> 14 & 0x3FFF) + 1
    return number(26, 28) & 0x3FFF, number(28, 30) & 0x3FFF


def _size_in(data: bytes) -> Size | None:
    if data.startswith(b"\x89PNG"):
        return int.from_bytes(data[16:20], "big"), int.from_bytes(data[20:24], "big")
    if data.startswith(b"GIF8"):
        return int.from_bytes(data[6:8], "little"), int.from_bytes(data[8:10], "little")
    if data[8:12] == b"WEBP":
        return _webp_size(data)
    return _jpeg_size(data) if data.startswith(b"\xff\xd8") else None


def _decoded(data: Any, most: int | None = None) -> bytes:
    """Return the bytes, given as such, as base64 or as a data: URL. `most` is in characters."""
    if not isinstance(data, str):
        return data if isinstance(data, bytes) else b""
    start = data.find(",", 0, 100) + 1  # Past the head of a data: URL.
    try:
        return binascii.a2b_base64(data[start : most and start + most].translate(_URL_SAFE) + "==")
    except ValueError:
        return b""


def image_size(image: Any) -> Size | None:
    size = _size_in(_decoded(image, _HEADER_CHARACTERS))
    return size if size and all(size) else None


def text_in(file: Any) -> str:
    """It is empty for a PDF, and for a file that has control characters."""
    head = _decoded(file, 2_000)
    is_text = not (head.startswith(b"%PDF") or re.search(rb"[\0-\10]", head[:1_500]))
    return _decoded(file).decode(errors="replace") if is_text else ""


def pages_in(file: Any) -> int:
    """Any file but a PDF is taken for one page."""
    is_pdf = _decoded(file, 100).startswith(b"%PDF")
    return max(1, len(re.findall(rb"/Type\s*/Page\b", _decoded(file)))) if is_pdf else 1


def page_tokens(model: str) -> int:
    """Google gives 560 for a page, and Anthropic 1,500 to 3,000."""
    return 560 if "gemini" in model else 2_500


def _gemini_tiles(size: Size) -> int:
    """Before Gemini 3, a large image is cut into tiles, and sent once more as a whole."""
    tile = min(768, max(256, min(size) * 2 // 3))
    return 1 if max(size) <= 384 else 1 + ceil(size[0] / tile) * ceil(size[1] / tile)


def _patches(size: Size, pixels: int, most: int, longest: int = 65_535) -> int:
    """A larger image is scaled down to the vendor's limits."""
    scale = min(1, longest / max(size), pixels * sqrt(most / (size[0] * size[1])))
    return min(most, ceil(size[0] * scale / pixels) * ceil(size[1] * scale / pixels))


def _openai_tokens(size: Size, detail: object, model: str) -> int:
    for pattern, (base, each) in _TILED.items():
        if re.search(pattern, model):
            scale = min(1, 2048 / max(size), 768 / min(size))
            tiles = ceil(round(size[0] * scale) / 512) * ceil(round(size[1] * scale) / 512)
            return base if detail == "low" else base + each * tiles
    for pattern, each_patch in _SMALL.items():
        if re.search(pattern, model):
            return ceil(_patches(size, 32, 1536) * each_patch)
    most = 256 if detail == "low" else 2500 if detail == "high" else 30_000
    return ceil(_patches(size, 32, most) * 6 / 5)


def image_tokens(size: Size | None, detail: object, model: str) -> int:
    """`model` is a model's name or a vendor's. A vendor's name stands for its costliest model."""
    size = size or USUAL_SIZE
    if re.search(r"gemini-[12]", model):
        return 258 * _gemini_tiles(size)
    if "gemini" in model:
        return max(1120, 258 * _gemini_tiles(size)) if model == "gemini" else 1120
    if model == "bedrock" or "nova" in model:  # Nova scales even a small image up to about this.
        return max(1_800, image_tokens(size, detail, "claude"))
    if re.search(_OPENAI, model):
        return _openai_tokens(size, detail, model)
    if re.search(_OLDER_CLAUDE, model):
        return _patches(size, 28, 1568, longest=1568)
    return _patches(size, 28, 4784, longest=2576)
