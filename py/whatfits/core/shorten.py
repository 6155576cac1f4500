"""Two ways to make a text shorter without a model: cut it, or keep only what cannot be guessed."""

from bisect import bisect_left
from collections.abc import Callable


def longest_part(text: str, fits: Callable[[str], bool], *, from_end: bool = False) -> str:
    """The longest start (or end) of `text` that `fits`, or "" if there is none."""

    def part(length: int) -> str:
        return text[len(text) - length :] if from_end else text[:length]

    # A tokenizer can charge less for a longer text. Bisection may then miss the longest part,
    # but what it returns has always been seen to fit.
    return part(bisect_left(range(1, len(text) + 1), True, key=lambda n: not fits(part(n))))


def keep_identifiers(text: str) -> str:
    """Keep the words that hold an id, a number, a path or a URL, and mark each gap with "…"."""
    kept = ""
    for word in text.split():
        if any(each.isdigit() or each in "/\\=_@" for each in word):
            kept += word if kept in ("", "…") else f" {word}"
        elif not kept.endswith("…"):
            kept += "…"  # With no space before it, a gap does not count as a word.
    return kept
