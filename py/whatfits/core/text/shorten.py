"""Make a text shorter without a model: find the most of it that fits."""

from bisect import bisect_left
from collections.abc import Callable

from whatfits.core.counters import Counter


def most_that_fit(
    most: int, cost_of: Callable[[int], int], room: int, *, roughly: bool = False
) -> int:
    """The largest n up to `most` for which `cost_of(n)` is within `room`, or else 0.

    Cost is nearly proportional to n, so two or three guesses come close. `roughly` stops there.
    A tokenizer can charge less for a longer text. The search may then miss the largest n, but
    what it returns has always been seen to fit.
    """
    n, too_many, misses = most if room > 0 else 0, most + 1, 0
    while n > 0 and (cost := cost_of(n)) > room:
        too_many, n = n, min(n - 1, int(n * room / cost * 0.98 ** (misses * misses)))
        misses += 1
    n = max(n, 0)
    if roughly:
        return n
    return n + bisect_left(range(n + 1, too_many), True, key=lambda more: cost_of(more) > room)


def longest_part(text: str, counter: Counter, room: int, *, from_end: bool = False) -> str:
    """The longest start (or end) of `text` that fits in `room`, or "" if there is none."""

    def part(length: int) -> str:
        return text[len(text) - length :] if from_end else text[:length]

    return part(most_that_fit(len(text), lambda length: counter(part(length)), room))


def start_of(text: str, length: int) -> str:
    """At most `length` characters. A number is never split: "job 17" is not part of "job 170"."""
    start = text[:length]
    return start.rstrip("0123456789") if text[length : length + 1].isdigit() else start


def start_that_fits(text: str, counter: Counter, room: int) -> str:
    return start_of(text, most_that_fit(len(text), lambda n: counter(start_of(text, n)), room))
