"""Fit the old rounds into the room that is left, giving way in the order that loses least."""

from itertools import filterfalse
from typing import NamedTuple

from whatfits.transcripts.fitting.cutting import LONG_ARGUMENT, cut, fill_around, shorten_arguments
from whatfits.transcripts.fitting.draft import DUPLICATE, Draft, Rewrite
from whatfits.transcripts.fitting.dropping import drop_rounds
from whatfits.transcripts.fitting.gists import gist_of, is_listing, is_said_once
from whatfits.transcripts.model import Entry, Part, rewritable

LONGEST_LIST = 1 / 4
"""Of the room. One log full of numbers must not push out every round before it."""
_WORTH_FILLING = 40


class Rooms(NamedTuple):
    """What the old rounds may cost. A cut that is to last goes further than it has to."""

    most: int
    after_shortening: int
    after_dropping: int


def _deduplicate(draft: Draft, old: list[Entry], staying: list[Entry], excess: int) -> int:
    """The copy that is spared is the one that will be dropped last."""
    cost = draft.count(DUPLICATE)
    # A short answer that comes twice, such as "Yes, go ahead", means something each time.
    long = [(p, entry) for entry in old + staying for p in entry.parts if p.cost > 4 * cost]
    spared = {part.text: (part, entry.key) for part, entry in long}
    for part in rewritable(old, "result", "reply", "user") if len(spared) < len(long) else ():
        other, key = spared.get(part.text, (part, ""))
        is_copy = other is not part and part not in draft.rewrites and other not in draft.rewrites
        if excess > 0 and is_copy and not gist_of(part).failure:
            excess -= draft.shrink(part, Rewrite(DUPLICATE, cost, "duplicate", detail=key))
    return excess


def _in_order_of_shortening(old: list[Entry]) -> list[Part]:
    """What tools were given or gave, then what the model said, then the files that it may edit."""
    bulk: list[Part] = []
    replies: list[Part] = []
    listings: list[Part] = []
    for entry in old:
        for part in entry.parts:
            if not part.path or part in entry.signed:
                continue
            if part.kind == "reply":
                replies.append(part)
            elif part.kind == "result":
                (listings if is_listing(part.text) else bulk).append(part)
            elif part.kind in ("media", "thinking") or (
                part.kind == "call" and len(part.text) > LONG_ARGUMENT
            ):
                bulk.append(part)
    return [*bulk, *replies, *listings]


def _shorten(draft: Draft, parts: list[Part], excess: int) -> int:
    said: set[str] = set()
    for part in parts:
        if (earlier := draft.rewrites.get(part)) and not earlier.is_partial:
            said.update(filter(is_said_once, earlier.identifiers))
    for part in parts:
        if excess <= 0:
            break
        if (earlier := draft.rewrites.get(part)) and not earlier.is_partial:
            continue
        if part.kind == "call":
            rewrite = shorten_arguments(draft, part, said)
        else:
            unsaid = [*filterfalse(said.__contains__, gist_of(part).identifiers)]
            rewrite = draft.listing(part, unsaid, "shortened")
        if saving := draft.shrink(part, rewrite):
            said.update(filter(is_said_once, rewrite.identifiers))
            excess -= saving
        # If this is the last one, it need not lose so much.
        if excess < -_WORTH_FILLING and part.kind not in ("call", "media"):
            room = rewrite.cost - excess
            draft.rewrites[part] = fill_around(draft, part, rewrite.identifiers, room, "shortened")
    return excess


def _thin(draft: Draft, parts: list[Part], excess: int, limit: int) -> int:
    for part in parts:
        if excess > 0 and part.cost > limit and (cost := draft.cost(part)) > limit:
            room = max(limit, cost - excess)
            if part.kind == "call":
                thinner = cut(draft, part, room)._replace(cause="thinned")
            else:
                quoted = draft.listing(part, (), "").cost
                best = draft.best_of(draft.visible(part), room - quoted)
                thinner = draft.listing(part, best, "thinned")
            excess -= draft.shrink(part, thinner)
    return excess


def _give_back(draft: Draft, old: list[Entry], room: int) -> None:
    """With a huge round gone, what was shortened for its sake may fit whole, from the newest on."""
    kept = [entry for entry in old if entry not in draft.dropped]
    spare = room - draft.total(kept)
    for part in reversed([part for entry in kept for part in entry.parts]):
        rewrite = draft.rewrites.get(part)
        if (
            rewrite
            and rewrite.cause in ("shortened", "image")
            and part.cost - rewrite.cost <= spare
        ):
            spare -= part.cost - draft.rewrites.pop(part).cost


def fit_history(draft: Draft, rounds: list[list[Entry]], staying: list[Entry], room: Rooms) -> None:
    """Each step starts with the oldest, and stops as soon as the rounds fit."""
    old = [entry for each in rounds for entry in each]
    excess = draft.total(old) - room.after_shortening
    if excess <= 0:
        return
    excess = _deduplicate(draft, old, staying, excess)
    parts = _in_order_of_shortening(old)
    excess = _shorten(draft, parts, excess) - (room.most - room.after_shortening)
    if excess > 0:
        excess = _thin(draft, parts, excess, max(200, int(room.most * LONGEST_LIST)))
    if excess > 0:
        drop_rounds(draft, rounds, staying, room.after_dropping)
        if any(draft.dropped.get(entry) == "oversized" for entry in old):
            _give_back(draft, old, room.after_shortening)
