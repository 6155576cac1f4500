"""Lay out the history and the request as two strips, to one scale."""

from typing import NamedTuple

from whatfits.lab.transcript.outcome import TrimOutcome, kind_of
from whatfits.transcripts.model import Entry


class Stretch(NamedTuple):
    """In tokens."""

    look: str
    start: int
    size: int


class Strip(NamedTuple):
    parts: list[Stretch]
    """Each `look` is a kind."""
    ties: list[Stretch]
    """From a call to the end of its result. One that lacks an end looks `broken`."""
    cuts: list[Stretch]
    """The stretches that are not sent."""


def _add_cut(cuts: list[Stretch], start: int, size: int, bridged: int) -> None:
    """A gap too thin to see does not part two cuts."""
    if cuts and start - (cuts[-1].start + cuts[-1].size) <= bridged:
        earlier = cuts.pop().start
        start, size = earlier, start + size - earlier
    cuts.append(Stretch("cut", start, size))


def strip_of(outcome: TrimOutcome, *, is_whole: bool) -> Strip:
    """The whole history with what is cut from it, or else only what is sent."""
    strip, at, draft = Strip([], [], []), 0, outcome.draft
    places: dict[Entry, tuple[int, int]] = {}
    for entry in outcome.fitter.entries:
        if not is_whole and entry in draft.dropped:
            continue
        start, end = at, at + (entry.cost if is_whole else draft.total([entry]))
        for part in entry.parts:
            sent = outcome.cost(entry, part)
            if size := part.cost if is_whole else sent:
                is_removed = not is_whole and part in draft.rewrites and kind_of(part) == "image"
                strip.parts.append(Stretch("result" if is_removed else kind_of(part), at, size))
            if size > sent:
                _add_cut(strip.cuts, at + sent, size - sent, outcome.total // 1000)
            at += size
        places[entry], at = (start, end), end
    for group in outcome.fitter.groups:
        there = [places[entry] for entry in group if entry in places]
        if there and any(entry.calls for entry in group):
            look = "tied" if len(there) == len(group) else "broken"
            strip.ties.append(Stretch(look, there[0][0], there[-1][1] - there[0][0]))
    return strip
