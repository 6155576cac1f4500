"""One cut: make a request that is too long fit."""

from collections.abc import Collection
from itertools import chain
from math import inf
from typing import NamedTuple

from whatfits.transcripts.fitting.cutting import cut_to_fit, least
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.history import Rooms, fit_history
from whatfits.transcripts.fitting.rounds import Standing
from whatfits.transcripts.fitting.thinking import remove_signed
from whatfits.transcripts.model import Entry, Part, PartKind, rewritable

HISTORY_SHARE = 1 / 2
"""When the latest round has to be cut anyway, older rounds may keep this much of the room."""
_ORDER_OF_CUTTING: tuple[tuple[PartKind, ...], ...] = (
    ("result", "reply", "thinking"),
    ("call",),
    ("media",),
)


class Terms(NamedTuple):
    """What every cut of one conversation goes by."""

    room: int
    """For the fields and the messages."""
    pins: Collection[int]
    keeps_thinking: bool
    shares: tuple[float, float, float] = (1, 1, 1)
    """The `Rooms` of the old rounds, as shares of what the required part leaves."""

    def rooms(self, free: int, most: int) -> Rooms:
        return Rooms(*[max(0, min(most, int(free * share))) for share in self.shares])


def _cuttable(
    draft: Draft, standing: Standing, kinds: tuple[PartKind, ...], terms: Terms
) -> list[Part]:
    """A turn that still holds signed thinking must be sent back whole."""
    # Results inside a user's message may be cut, and nothing else that is required.
    required = (each for each in standing.required if each.answers and not each.required_as)
    return [
        part
        for entry in chain(standing.held, required if "result" in kinds else ())
        if entry.index not in terms.pins and all(each in draft.rewrites for each in entry.signed)
        for part in rewritable([entry], *kinds)
        if part not in entry.signed
    ]


def _stale_thinking(standing: Standing, terms: Terms) -> list[Entry]:
    """All of it, but for that of a turn which stays, with nothing before it that can give way."""
    old, staying = [*chain(*standing.rounds)], [*standing.required, *standing.held]
    stale = [each for each in staying if each.signed and not terms.keeps_thinking]
    if stale:
        first = min((each.index or 0 for each in (*old, *standing.held)), default=inf)
        stale = [each for each in stale if (each.index or 0) > first]
    return [*stale, *(each for each in old if each.signed)]


def squeeze(draft: Draft, standing: Standing, terms: Terms) -> int:
    """Returns the shortfall. If there is one, what must stay is at its least."""
    remove_signed(draft, _stale_thinking(standing, terms), terms.pins)
    staying: list[Entry] = [*standing.required, *standing.held]
    free = terms.room - draft.total(standing.required)
    room = free - draft.total(standing.held)
    if room >= 0:
        fit_history(draft, standing.rounds, staying, terms.rooms(free, room))
        return 0

    leasts: dict[Part, int] = {}
    for kinds in _ORDER_OF_CUTTING:
        for part in _cuttable(draft, standing, kinds, terms) if room < 0 else ():
            leasts[part] = min(draft.cost(part), least(draft, part).cost)
            room += draft.cost(part) - leasts[part]
    if room < 0 and remove_signed(draft, standing.held, terms.pins):
        return squeeze(draft, standing, terms)
    if room < 0 and standing.relaxed:
        return squeeze(draft, standing.relaxed(), terms)
    if room < 0:
        cut_to_fit(draft, leasts, sum(leasts.values()))
        return -room
    uncut = [entry for entry in staying if leasts.keys().isdisjoint(entry.parts)]
    fit_history(draft, standing.rounds, uncut, terms.rooms(free, int(room * HISTORY_SHARE)))
    history = (entry for each in standing.rounds for entry in each if entry not in draft.dropped)
    cut_to_fit(draft, leasts, sum(leasts.values()) + room - draft.total(history))
    return 0
