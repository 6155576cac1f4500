"""Lay out a line chart. Places are percentages, so that a chart fits any width and its text does
not shrink with it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Point = tuple[float, float]


def _ticks(least: float, most: float, count: int) -> list[int]:
    """Round whole numbers that reach from `least` to `most` in at most about `count` steps."""
    rough = max(1, (most - least) / count)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(each * unit for each in (1, 2, 5, 10) if each * unit >= rough)
    first = math.floor(least / step)
    return [n * step for n in range(first, max(first + 1, math.ceil(most / step)) + 1)]


def compact(number: float) -> str:
    """8000 is "8k"."""
    size, suffix = next(((s, x) for s, x in ((1e6, "M"), (1e3, "k")) if number >= s), (1, ""))
    return f"{number / size:g}{suffix}"


@dataclass(frozen=True)
class Chart:
    first: float
    last: float
    x_ticks: Sequence[float]
    y_ticks: Sequence[float]

    @classmethod
    def of_calls(cls, calls: int, most: float) -> "Chart":
        last = max(2, calls)
        later = [tick for tick in _ticks(0, last, 6) if 0.08 * last < tick - 1 and tick <= last]
        return cls(1, last, [1, *later], _ticks(0, most, 4))

    @classmethod
    def of_table(cls, xs: Sequence[float], ys: Sequence[float]) -> "Chart":
        return cls(min(xs), max(*xs, min(xs) + 1), xs, _ticks(min(ys), max(ys), 4))

    def left(self, x: float) -> str:
        return f"{100 * (x - self.first) / (self.last - self.first):.2f}"

    def top(self, y: float) -> str:
        least, most = self.y_ticks[0], self.y_ticks[-1]
        return f"{100 * (most - y) / (most - least):.2f}"

    def line(self, points: Iterable[Point]) -> str:
        """An SVG path, in a box of 100 by 100. The closing "h0" makes a lone point a dot."""
        places = " ".join(f"{self.left(x)} {self.top(y)}" for x, y in points)
        return places and f"M{places}h0"

    def area(self, points: Sequence[Point]) -> str:
        return self.line([(points[0][0], 0), *points, (points[-1][0], 0)]) if points else ""
