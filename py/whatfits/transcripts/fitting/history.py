"""Fit the old rounds into the room that is left, giving way in the order that loses least."""

from whatfits.transcripts.fitting.cutting import fill_around
from whatfits.transcripts.fitting.draft import DUPLICATE, Draft, Rewrite
from whatfits.transcripts.fitting.dropping import drop_oldest
from whatfits.transcripts.model import Entry, Part, rewritable

LONGEST_LIST = 1 / 4
"""Of the room. One log full of numbers must not push out every round before it."""
_WORTH_FILLING = 40


def _deduplicate(draft: Draft, old: list[Entry], staying: list[Entry], excess: int) -> int:
    """The copy that is spared is the one that will be dropped last."""
    spared = {part.text: (part, entry.key) for entry in old + staying for part in entry.parts}
    cost = draft.count(DUPLICATE)
    for part in rewritable(old, "result", "reply", "user"):
        other, key = spared[part.text]
        # A short answer that comes twice, such as "Yes, go ahead", means something each time.
        if excess > 0 and other is not part and part.cost > 4 * cost:
            excess -= draft.shrink(part, Rewrite(DUPLICATE, cost, "duplicate", detail=key))
    return excess


def _shorten(draft: Draft, parts: list[Part], excess: int) -> int:
    for part in parts:
        if excess <= 0:
            break
        if part not in draft.rewrites:
            identifiers = part.identifiers()
            excess -= draft.shrink(part, draft.listing(identifiers, "shortened"))
            if excess < -_WORTH_FILLING:  # This is the last one, and it need not lose so much.
                room = draft.cost(part) - excess
                draft.rewrites[part] = fill_around(draft, part, identifiers, room, "shortened")
    return excess


def _thin(draft: Draft, parts: list[Part], excess: int, limit: int) -> int:
    for part in parts:
        if excess > 0 and (cost := draft.cost(part)) > limit:
            best = draft.best_of(draft.visible(part), max(limit, cost - excess))
            excess -= draft.shrink(part, draft.listing(best, "thinned"))
    return excess


def fit_history(draft: Draft, rounds: list[list[Entry]], staying: list[Entry], room: int) -> None:
    """Each step starts with the oldest, and stops as soon as the rounds fit in `room`."""
    old = [entry for each in rounds for entry in each]
    excess = sum(entry.cost for entry in old) - room
    if excess <= 0:
        return
    excess = _deduplicate(draft, old, staying, excess)
    parts = [*rewritable(old, "result"), *rewritable(old, "reply")]
    excess = _shorten(draft, parts, excess)
    excess = _thin(draft, parts, excess, max(200, int(room * LONGEST_LIST)))
    if excess > 0:
        drop_oldest(draft, rounds, staying, room)
