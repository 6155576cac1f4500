"""Blocks on a scale of tokens. Every widget draws its window with these.

A widget makes a `Block` of each thing, puts them end to end with `lay_out`, names the ones that
are left, and gives them to the `picture` macro in widget/picture.html. The looks are in
picture.css.
"""

from collections.abc import Iterable
from typing import NamedTuple

MOST_BARS = 60


class Block(NamedTuple):
    look: str
    """Its status or its sort of content, such as "kept" or "result". picture.css colours it."""
    size: int
    key: str = ""
    """What it stands for. A block with a key glides to its new place when the picture changes."""
    name: str = ""
    short_name: str | None = None
    """Shown where the whole name does not fit. A label is never cut."""
    is_shortened: bool = False
    row: int = 0
    """Row 0 is in the window. Rows 1 and 2 lie under it."""
    start: int = 0
    items: int = 1
    """Above 1, it stands for neighbours that are too thin to tell apart, up to `last_key`."""
    last_key: str = ""
    hue: str = ""
    """One of hues.py. It colours the block in place of its look."""


def text_width(text: str) -> float:
    """Estimate a label's width in ems, with its margins. It errs on the wide side."""
    narrow = sum(each in "fijlrt ,." for each in text)
    wide = sum(each in "mwMW" or not each.isascii() for each in text)
    return round(0.4 * narrow + wide + 0.66 * (len(text) - narrow - wide) + 0.4, 1)


def lay_out(blocks: Iterable[Block], thinnest: float = 0, row: int = 0) -> list[Block]:
    """Put blocks end to end. Neighbours that look alike and are under `thinnest` become one."""
    runs: list[list[Block]] = []
    for block in blocks:
        last = runs[-1][-1] if runs else None
        is_alike = last and last.look == block.look and last.hue == block.hue
        if last and is_alike and max(last.size, block.size) < thinnest:
            runs[-1].append(block)
        else:
            runs.append([block])
    placed, start = [], 0
    for run in runs:
        block = run[0]._replace(row=row, start=start)
        if len(run) > 1:
            block = block._replace(
                size=sum(each.size for each in run),
                is_shortened=any(each.is_shortened for each in run),
                items=len(run),
                last_key=run[-1].key,
            )
        placed.append(block)
        start += block.size
    return placed


def sizes_by_look(blocks: Iterable[Block]) -> dict[str, int]:
    """The total size of the blocks of each look, for a legend."""
    sizes: dict[str, int] = {}
    for block in blocks:
        sizes[block.look] = sizes.get(block.look, 0) + block.size
    return sizes


def round_up(number: int) -> int:
    """The next number that looks right at the end of an axis: 120, 150, 200, 250..."""
    unit = 10 ** max(0, len(str(number)) - 2)
    steps = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100)
    return int(next(step * unit for step in steps if step * unit >= number))


def evenly_spaced(length: int, most: int = MOST_BARS) -> list[int]:
    """At most `most` evenly spaced positions in a list, including the first and the last."""
    count = min(length, most)
    return [round(n * (length - 1) / max(1, count - 1)) for n in range(count)]
