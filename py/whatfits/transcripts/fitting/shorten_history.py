"""Fit the old rounds into the room that is left, giving way in the order that loses least."""

from itertools import chain, filterfalse
from typing import NamedTuple

from whatfits.transcripts.fitting.draft import DUPLICATE, Draft, Rewrite
from whatfits.transcripts.fitting.drop_rounds import drop_rounds
from whatfits.transcripts.fitting.key_facts import facts_of, is_listing, is_said_once
from whatfits.transcripts.fitting.plan import CutPlan, position
from whatfits.transcripts.fitting.truncate_text import (
    LONG_ARGUMENT,
    fill_around,
    least,
    shorten_arguments,
    truncate,
)
from whatfits.transcripts.model import Entry, Part

LONGEST_LIST = 1 / 4
"""Of the room. One log full of numbers must not push out every round before it."""
SHORT_RESULT = 40
"""Tokens. A mark for a result this short would save little, and lose what it says."""
_WORTH_FILLING = 40


class Targets(NamedTuple):
    """What the old rounds may cost. A cut that is to last goes further than it has to."""

    most: int
    after_shortening: int
    after_dropping: int
    limit: int
    """All the room that there is."""


def shrinkable(draft: Draft, plan: CutPlan, entries: list[Entry]) -> list[Part]:
    """The parts of old messages that can shrink, in the order in which they do.

    First come results and long arguments, then replies, then the files that the model may edit.
    """
    bulk: list[Part] = []
    replies: list[Part] = []
    listings: list[Part] = []
    for entry in entries:
        is_fixed = entry in plan.required and not entry.answers
        is_only_words = entry.role == "user" and entry.may_be_task and not entry.answers
        if is_only_words or is_fixed or entry.index in draft.pins or entry in plan.latest:
            continue
        for part in entry.parts:
            if not part.path or part in entry.signed or part in plan.protected:
                continue
            if part.kind == "reply":
                replies.append(part)
            elif part.kind == "result":
                if part.cost > SHORT_RESULT:
                    (listings if is_listing(part.text) else bulk).append(part)
            elif part.kind in ("media", "thinking") or (
                part.kind == "call" and len(part.text) > LONG_ARGUMENT
            ):
                bulk.append(part)
    return [*bulk, *replies, *listings]


def _deduplicate(draft: Draft, parts: list[Part], entries: list[Entry], excess: int) -> int:
    """Of texts that are the same, the last in `entries` is spared."""
    cost = draft.count(DUPLICATE)
    # A short answer that comes twice, such as "Yes, go ahead", means something each time.
    long = [(p, entry) for entry in entries for p in entry.parts if p.cost > 4 * cost]
    spared = {part.text: (part, entry.key) for part, entry in long}
    for part in parts if len(spared) < len(long) else ():
        other, key = spared.get(part.text, (part, ""))
        is_copy = other is not part and part not in draft.rewrites and other not in draft.rewrites
        is_text = part.kind in ("result", "reply")
        if excess > 0 and is_copy and is_text and not facts_of(part).failure:
            excess -= draft.shrink(part, Rewrite(DUPLICATE, cost, "duplicate", detail=key))
    return excess


def _shorten(draft: Draft, parts: list[Part], excess: int) -> int:
    said: set[str] = set()
    waiting = []
    for part in parts:
        if (earlier := draft.rewrites.get(part)) and not earlier.is_partial:
            said.update(filter(is_said_once, earlier.identifiers))
        else:
            waiting.append(part)
    for part in waiting:
        if excess <= 0:
            break
        if part.kind == "call":
            rewrite = shorten_arguments(draft, part, lambda each: each not in said, "shortened")
        else:
            unsaid = [*filterfalse(said.__contains__, facts_of(part).identifiers)]
            rewrite = draft.summary(part, unsaid, "shortened")
        if saving := draft.shrink(part, rewrite):
            said.update(filter(is_said_once, rewrite.identifiers))
            excess -= saving
        # If this is the last one, it need not lose so much.
        if excess < -_WORTH_FILLING and part.kind not in ("call", "media"):
            room = rewrite.cost - excess
            draft.rewrites[part] = fill_around(draft, part, rewrite.identifiers, room, "shortened")
    return excess


def _list_fewer_ids(draft: Draft, parts: list[Part], excess: int, limit: int) -> int:
    for part in parts:
        if excess > 0 and part.cost > limit and (cost := draft.cost(part)) > limit:
            room = max(limit, cost - excess)
            if part.kind == "call":
                shorter = truncate(draft, part, room, "thinned")
            else:
                without_ids = draft.summary(part, (), "").cost + 1
                best = draft.best_of(draft.visible(part), max(limit, room - without_ids))
                shorter = draft.summary(part, best, "thinned")
            excess -= draft.shrink(part, shorter)
    return excess


def _restore(draft: Draft, kept: list[Entry], spare: int) -> None:
    """With a huge round gone, what was shortened for its sake may fit whole, from the newest on."""
    for part in reversed([part for entry in kept for part in entry.parts]):
        rewrite = draft.rewrites.get(part)
        is_shortened = rewrite and rewrite.cause in ("shortened", "image")
        if is_shortened and part.cost - draft.cost(part) <= spare:
            spare -= part.cost - draft.rewrites.pop(part).cost


def shorten_history(
    draft: Draft, plan: CutPlan, least_costs: dict[Part, int], room: Targets, *, cuts_latest: bool
) -> None:
    """Each step starts with the oldest, and stops as soon as the history fits.

    `least_costs` has the old parts that can shrink but cannot be dropped, such as the result inside
    a user's message. Only what they cost above their least is taken from `room`.
    """

    def above_least() -> int:
        return sum(draft.cost(part) - cost for part, cost in least_costs.items())

    old, staying = [*chain(*plan.rounds)], plan.staying()
    excess = draft.total(old) + above_least() - room.after_shortening
    if excess <= 0:
        return
    entries = sorted(old + staying, key=position)
    parts = shrinkable(draft, plan, entries)
    # A text that is about to be cut cannot stand in for its copies.
    whole = [each for each in entries if each not in plan.latest] if cuts_latest else entries
    excess = _deduplicate(draft, parts, whole, excess)
    excess = _shorten(draft, parts, excess) - (room.most - room.after_shortening)
    if excess > 0:
        excess = _list_fewer_ids(draft, parts, excess, max(200, int(room.most * LONGEST_LIST)))
    if excess <= 0:
        return
    if plan.rounds:
        beside = above_least()
        drop_rounds(draft, plan.rounds, staying, room.after_dropping - beside, room.limit - beside)
    kept = [entry for entry in old if entry not in draft.dropped]
    excess = draft.total(kept) + above_least() - room.most
    for part in least_costs:
        if excess > 0:
            excess -= draft.shrink(part, least(draft, part, "thinned"))
    if any(draft.dropped.get(entry) == "oversized" for entry in old):
        _restore(draft, kept, room.after_shortening - draft.total(kept) - above_least())
