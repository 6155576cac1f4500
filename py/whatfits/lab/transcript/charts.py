"""Lay out the window's blocks, and the bars of the growth chart."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from whatfits.lab.shared.picture import MOST_SEPARATE_BLOCKS
from whatfits.transcripts.results import MessageDecision

MOST_BARS = 60


class MessageBlock(NamedTuple):
    key: str
    last_key: str
    """Another than `key`, where it stands for a run of messages too thin to tell apart."""
    look: str
    lane: int
    start: int
    cost: int


def _lane(pieces: list[tuple[str, str, int]], lane: int, thin: float) -> Iterator[MessageBlock]:
    def run_of(piece: tuple[str, str, int]) -> str:
        key, look, cost = piece
        return look.split()[0] if cost < thin and key.isdigit() else key

    start = 0
    for _, group in groupby((piece for piece in pieces if piece[2] > 0), run_of):
        keys, looks, costs = zip(*group, strict=True)
        yield MessageBlock(keys[0], keys[-1], max(looks), lane, start, sum(costs))
        start += sum(costs)


def lay_out(decisions: Sequence[MessageDecision], scale: int) -> list[MessageBlock]:
    """Lane 0 is the window. Below it lie the dropped messages, then what shortening took out."""
    inside, dropped, removed = [], [], []
    for each in decisions:
        if each.status == "dropped":
            dropped.append((each.key, "dropped", each.cost))
        else:
            look = f"{each.status} shortened" if each.outcome == "shortened" else each.status
            inside.append((each.key, look, each.cost))
            removed.append((each.key, "dropped", each.original_cost - each.cost))
    thin = scale / MOST_SEPARATE_BLOCKS
    low = 3 * thin  # A low block cannot turn its name on its side.
    return [*_lane(inside, 0, thin), *_lane(dropped, 1, low), *_lane(removed, 2, low)]


def evenly_spaced(length: int, most: int) -> list[int]:
    """All the places in a list; or of many, some, with the first and the last."""
    count = min(length, most)
    return [round(n * (length - 1) / max(1, count - 1)) for n in range(count)]
