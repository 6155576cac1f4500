"""Make one cut: turn a request that is too long into one that fits.

Things give way in this order: old thinking, old rounds, the latest round's bulk, and only then
what the user said.
"""

import sys
from collections.abc import Callable, Container
from itertools import chain
from typing import NamedTuple

from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.plan import CutPlan, position
from whatfits.transcripts.fitting.shorten_history import Targets, shorten_history, shrinkable
from whatfits.transcripts.fitting.truncate_text import largest_size, least, share_out, truncate
from whatfits.transcripts.model import Entry, Part, PartKind, rewritable

HISTORY_SHARE = 1 / 2
"""When the latest round has to be cut anyway, older rounds may keep this much of the room."""
_ORDER_OF_CUTTING: tuple[tuple[PartKind, ...], ...] = (
    ("result", "reply", "thinking"),
    ("call",),
    ("media",),
)
Replan = Callable[[], CutPlan]
"""It gives the plan in which a finished latest round is like any other."""


class Depth(NamedTuple):
    """How far a cut goes, in shares of the room that is left for what gives way."""

    most: float = 1
    """Old rounds are dropped if they fill more than this once they are shortened."""
    after_shortening: float = 1
    after_dropping: float = 1
    for_user: float = 1
    """What the user's older messages keep, if they have to give way at all."""

    def targets(self, free: int, limit: int) -> Targets:
        return Targets(*[max(0, min(limit, int(free * share))) for share in (*self[:3], 1)])


class CutResult(NamedTuple):
    plan: CutPlan
    shortfall: int = 0
    """How much the request is still over. If it is, all that stays is at its least."""
    waived: int = 0
    """How much it is over only by our guesses, which are no reason to refuse a request."""


def _least_costs(draft: Draft, parts: list[Part]) -> dict[Part, int]:
    return {part: min(draft.cost(part), least(draft, part, "").cost) for part in parts}


def _saving(draft: Draft, least_costs: dict[Part, int]) -> int:
    return sum(draft.cost(part) - cost for part, cost in least_costs.items())


def _cuttable_in_latest(draft: Draft, plan: CutPlan, kinds: tuple[PartKind, ...]) -> list[Part]:
    """Where thinking is bound to the conversation, a turn that holds some is sent back whole."""
    return [
        part
        for entry in plan.latest
        if entry.index not in draft.pins and not (plan.binds_thinking and draft.has_thinking(entry))
        if entry not in plan.required or entry.answers
        for part in rewritable([entry], *kinds)
        if part not in entry.signed and part not in plan.protected
    ]


def _guessed(draft: Draft, plan: CutPlan, cuttable: Container[Part]) -> int:
    """How much of what must stay is only guessed or inferred."""
    fixed = chain(plan.required, plan.partners, plan.latest)
    parts = {part for entry in fixed for part in entry.parts if part not in cuttable}
    return draft.inferred + sum(part.guess for part in parts if part not in draft.rewrites)


def _cut_down_to(draft: Draft, parts: list[Part], size: int, cause: str) -> int:
    """Cut each of the `parts` that is larger than `size`, and return the saving."""
    large = [part for part in parts if draft.cost(part) > size]
    return sum(draft.shrink(part, truncate(draft, part, size, cause)) for part in large)


def _answered_replies(draft: Draft, plan: CutPlan) -> list[Part]:
    unpinned = (entry for entry in plan.staying() if entry.index not in draft.pins)
    return [part for part in rewritable(unpinned, "reply") if part in plan.protected]


def _cut_long_reply(draft: Draft, plan: CutPlan, excess: int) -> bool:
    """If the answered reply is what does not fit, free `excess` from it, and return True.

    It is cut by a quarter more, which leaves room for the ids of the rounds before it.
    """
    replies = _answered_replies(draft, plan)
    room = sum(map(draft.cost, replies)) - excess
    if not replies or 2 * room < draft.total(chain(*plan.user_turns)):
        return False
    return _cut_down_to(draft, replies, room * 3 // 4 // len(replies), "cut") >= excess


def _cut_user_turns(draft: Draft, plan: CutPlan, excess: int, depth: Depth) -> None:
    """Free `excess` from the user's older messages, and from the reply that the latest answers."""
    only_marks = Targets(most=sys.maxsize, after_shortening=0, after_dropping=0, limit=sys.maxsize)
    shorten_history(draft, plan, {}, only_marks, cuts_latest=True)
    for part in shrinkable(draft, plan, plan.staying()):
        draft.shrink(part, least(draft, part, "thinned"))
    target = draft.total(plan.staying()) - excess
    replies, for_turns = _answered_replies(draft, plan), draft.total(chain(*plan.user_turns))
    size = for_turns + sum(map(draft.cost, replies))
    room = int(max(0, size - excess) * depth.for_user)
    excess = size - room - _cut_down_to(draft, replies, room // 3 // max(1, len(replies)), "cut")

    # A long paste loses its middle before any message is lost whole.
    parts = rewritable(chain(*plan.user_turns), "user", "media")
    words = [part for part in parts if part.kind == "user" or part.is_upload]
    if excess > 0:
        longest = max(200, room // 10, largest_size([*map(draft.cost, words)], excess))
        excess -= _cut_down_to(draft, words, longest, "user_cut")

    # An old, long message goes before an old, short one, which may well be a rule.
    turns = plan.user_turns
    if excess > 0:
        draft.drop(chain(*plan.rounds), "oldest")
        plan.rounds = []
    for n in sorted(range(len(turns)), key=lambda n: (n - len(turns)) * draft.total(turns[n])):
        if excess > 0:
            excess -= draft.total(turns[n])
            draft.drop(turns[n], "oldest")
            draft.drop((each for each in turns[n] if each.role == "user"), "user_dropped")
    plan.user_turns = [turn for turn in turns if turn[0] not in draft.dropped]
    if draft.total(plan.staying()) > target:
        draft.drop(plan.answered, "oldest")
        plan.answered = []


def _most_from_user_turns(draft: Draft, plan: CutPlan) -> int:
    """The most that the user's older messages and the answered reply can free."""
    droppable = [*chain(*plan.user_turns, plan.answered)]
    own = {part for entry in plan.answered for part in entry.parts}
    staying = [part for part in _answered_replies(draft, plan) if part not in own]
    already = _saving(draft, _least_costs(draft, shrinkable(draft, plan, droppable)))
    return draft.total(droppable) - already + _saving(draft, _least_costs(draft, staying))


def _cut_tools_text(
    draft: Draft, plan: CutPlan, room: int, depth: Depth
) -> tuple[int, dict[Part, int]]:
    """Fit the request by cutting old rounds and, if need be, the latest one.

    If that cannot be enough, nothing is changed. Then it returns how much would still be over, and
    the least cost of each part that it could have cut.
    """
    staying = plan.staying()
    old = _least_costs(draft, shrinkable(draft, plan, staying))
    spare = room - draft.total(staying) + _saving(draft, old)
    free = spare + draft.total(each for each in plan.latest if each not in plan.required)
    if spare >= 0:
        shorten_history(draft, plan, old, depth.targets(free, spare), cuts_latest=False)
        return 0, {}

    latest: dict[Part, int] = {}
    for kinds in _ORDER_OF_CUTTING:
        if spare + _saving(draft, latest) < 0:
            latest |= _least_costs(draft, _cuttable_in_latest(draft, plan, kinds))
    spare += _saving(draft, latest)
    if spare < 0:
        return -spare, old | latest
    targets = depth.targets(free, int(spare * HISTORY_SHARE))
    shorten_history(draft, plan, old, targets, cuts_latest=True)
    kept = (each for each in chain(staying, *plan.rounds) if each not in draft.dropped)
    share_out(draft, latest, room - draft.total(kept) + _saving(draft, latest), "cut")
    return 0, {}


def _cut(draft: Draft, plan: CutPlan, room: int, depth: Depth, replan: Replan) -> CutResult:
    """Whenever cutting the tools' text is not enough, give up one more thing and try again."""
    waived = 0
    while True:
        excess, least_costs = _cut_tools_text(draft, plan, room + waived, depth)
        if not excess:
            return CutResult(plan, 0, waived)
        if plan.binds_thinking and draft.remove_thinking(plan.staying()):
            continue  # Each of the cuts below would make it invalid anyway.
        if plan.is_finished:
            plan = replan()
            continue
        shortfall = excess - _most_from_user_turns(draft, plan)
        if shortfall > 0 and draft.remove_thinking(plan.staying()):
            continue
        if shortfall > 0 and not waived and (waived := _guessed(draft, plan, least_costs)):
            continue
        if shortfall > 0:
            share_out(draft, least_costs, 0, "cut")
            return CutResult(plan, shortfall)
        if not _cut_long_reply(draft, plan, excess):
            _cut_user_turns(draft, plan, excess, depth)


def _remove_old_thinking(draft: Draft, entries: list[Entry], excess: float) -> None:
    """A vendor takes the later thinking without the earlier, so the oldest goes first."""
    for entry in entries:
        if excess > 0:
            excess -= draft.total([entry])
            draft.remove_thinking([entry])
            excess += draft.total([entry])


def fit_request(draft: Draft, plan: CutPlan, room: int, depth: Depth, replan: Replan) -> CutResult:
    """Change `draft` so that the fields and the messages cost at most `room`."""
    entries = sorted(chain(plan.staying(), *plan.rounds), key=position)
    old = [entry for entry in entries if entry.signed and entry not in plan.latest]
    if not plan.binds_thinking:
        _remove_old_thinking(draft, old, draft.total(entries) - room * depth.after_shortening)
        return _cut(draft, plan, room, depth, replan)

    # Thinking is refused after any change before it. Taking out older thinking is such a change.
    if draft.remove_thinking(old):
        draft.remove_thinking(e for e in plan.latest if position(e) > position(old[0]))
    if not any(map(draft.has_thinking, plan.latest)):
        return _cut(draft, plan, room, depth, replan)
    before = {part: draft.rewrites.get(part) for entry in entries for part in entry.parts}
    result = _cut(draft, plan, room, depth, replan)
    for n, entry in enumerate(entries):
        is_rewritten = any(draft.rewrites.get(part) is not before[part] for part in entry.parts)
        if is_rewritten or entry in draft.dropped:
            draft.remove_thinking(entries[n + 1 :])
            break
    return result
