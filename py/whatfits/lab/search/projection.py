"""Flatten embeddings into a round map, with the question at its centre.

No flat map can keep every distance between vectors of hundreds of numbers. This one keeps the only
distance that a search uses, from the question to each chunk. Directions are a rough guide: each
chunk has a spoke of its own, next to those of similar chunks.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from whatfits.lab.search.vectors import cosine

MOST_SPOKES = 26
"""With more, their labels would have less than two lines of text each."""
_LEAST_RIM = 1.2
"""The distance that the rim stands for. It is fixed, so that two questions' maps compare."""


class Point(NamedTuple):
    """The centre is at (0, 0), the rim is 1 away from it, and y grows downwards."""

    x: float
    y: float


@lru_cache(maxsize=8)
def ring_order(packed: tuple[str, ...]) -> tuple[int, ...]:
    """An order of these vectors round a circle, in which neighbours are similar."""

    def apart(first: int, second: int) -> float:
        return 1 - cosine(packed[min(first, second)], packed[max(first, second)])

    ring = [*range(min(2, len(packed)))]
    for new in range(2, len(packed)):
        # Each goes between the two neighbours where it makes the way round least longer.
        pairs = zip(ring, [*ring[1:], ring[0]], strict=True)
        detours = [round(apart(a, new) + apart(new, b) - apart(a, b), 4) for a, b in pairs]
        ring.insert(detours.index(min(detours)) + 1, new)
    return tuple(ring)


def spoke_ends(count: int) -> list[Point]:
    """Points on the rim, clockwise from the top.

    They are evenly spaced in height, not in angle, so that each has a row for its label.
    """
    rows = math.ceil(count / 2)
    heights = [(2 * row + 1) / rows - 1 for row in range(rows)]
    right = [Point(math.sqrt(1 - y * y), y) for y in heights]
    return [*right, *(Point(-x, y) for x, y in reversed(right))][:count]


class Projection:
    """`packed` has each chunk's vector, in an order that does not depend on the question."""

    def __init__(self, question: str, packed: Sequence[str]) -> None:
        self.similarity = [cosine(question, each) for each in packed]
        self._rim = max(_LEAST_RIM, 1.1 * (1 - min(self.similarity, default=1)))
        ends = dict(zip(ring_order(tuple(packed)), spoke_ends(len(packed)), strict=True))
        self.ends = [ends[n] for n in range(len(packed))]

    def radius(self, similarity: float) -> float:
        """It is in proportion to the cosine distance."""
        return (1 - similarity) / self._rim

    def dot(self, n: int) -> Point:
        radius, end = self.radius(self.similarity[n]), self.ends[n]
        return Point(radius * end.x, radius * end.y)
