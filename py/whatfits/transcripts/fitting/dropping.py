"""Drop the oldest rounds. The oldest one that stays lists the ids that would go with them.

An id is cheap, and is often needed long after its round: the customer's, from the first answer.
No message is added for the list, so the result is always the input with things taken out.
"""

from collections.abc import Iterable
from itertools import chain
from math import inf

from whatfits.core.text.identifiers import SHORTEST_ALONE, weight
from whatfits.transcripts.fitting.draft import CARRIED, Draft, Rewrite
from whatfits.transcripts.fitting.gists import gist_of
from whatfits.transcripts.model import Entry, Part, PartKind, rewritable

CARRIED_SHARE = 2 / 3
"""The most of the room that rounds are dropped to clear for the list."""
_CARRIERS: tuple[PartKind, ...] = ("reply", "result")  # A user's words are never added to.
_CHARACTERS_A_TOKEN = 2.4  # In ids. It is only for planning: the list itself is counted.


def _mentioned(draft: Draft, entries: Iterable[Entry]) -> list[str]:
    return [each for entry in entries for part in entry.parts for each in draft.visible(part)]


def _last_listings(draft: Draft, rounds: list[list[Entry]]) -> dict[str, int]:
    """For each id in a shortened text, the last round that lists it. Until then it is safe."""
    last: dict[str, int] = {}
    for number, entries in enumerate(rounds):
        for entry in entries:
            for part in entry.parts:
                if rewrite := draft.rewrites.get(part):
                    last.update(dict.fromkeys(rewrite.identifiers, number))
    return last


def _best_first(draft: Draft, lost: list[str], old: list[Entry], present: set[str]) -> list[str]:
    """First those that a user or a call has used; then names before amounts; then the newest."""
    mentions = [each for entry in old for part in entry.parts for each in gist_of(part).identifiers]
    newest = {each: n for n, each in enumerate([*lost, *mentions])}
    used = draft.used_identifiers(old)
    missing = [each for each in lost if each not in present]
    return sorted(missing, key=lambda each: (each in used, weight(each), newest[each]))[::-1]


def _carry(
    draft: Draft, part: Part, lost: list[str], best: list[str], spare: int
) -> Rewrite | None:
    """As many of the `best` as `spare` has room for, after the part's own text."""
    own = draft.rewrites[part].text if part in draft.rewrites else part.text

    def first(count: int) -> list[str]:
        return lost if count == len(lost) else [*filter({*best[:count]}.__contains__, lost)]

    def text_with(count: int) -> str:
        return f"{own} {CARRIED.format(' '.join(first(count)))}".lstrip()

    count = draft.most_that_fit(min(len(best), spare), text_with, draft.cost(part) + spare)
    if not count:
        return None
    text = text_with(count)
    return Rewrite(text, draft.count(text), "carries", [*first(count), *draft.visible(part)])


def _oversized_first(draft: Draft, rounds: list[list[Entry]], room: int) -> list[list[Entry]]:
    """A round that cannot shrink must not take all those before it along."""
    limit, newest = max(200, room // 2), rounds[-1]
    return sorted(rounds, key=lambda each: draft.total(each) <= (room if each is newest else limit))


def drop_rounds(draft: Draft, in_order: list[list[Entry]], staying: list[Entry], room: int) -> None:
    rounds = _oversized_first(draft, in_order, room)
    last_listed = _last_listings(draft, rounds)
    lost: dict[str, None] = {}
    spare, wanted = room - draft.total(chain(*rounds)), 0.0
    first = 0  # The oldest round that stays.
    numbers = reversed(range(len(rounds)))
    last_carrier = next((n for n in numbers if rewritable(rounds[n], *_CARRIERS)), 0)
    while first < len(rounds) - 1 and spare < (wanted if first < last_carrier else 0):
        spare += draft.total(rounds[first])
        for each in _mentioned(draft, rounds[first]):
            is_lost = each not in lost and last_listed.get(each, 0) <= first
            if is_lost and len(each) >= SHORTEST_ALONE:
                wanted += (len(each) + (1 if lost else len(CARRIED))) / _CHARACTERS_A_TOKEN
                lost[each] = None
        wanted = min(wanted, room * CARRIED_SHARE)
        first += 1

    gone, kept = [*chain(*rounds[:first])], [*chain(*rounds[first:])]
    old = [*chain(*in_order)]
    carriers = rewritable(kept, *_CARRIERS)
    if spare < wanted:  # No later round can carry, so this one's ids compete with the others.
        for part in carriers:
            listed = draft.visible(part)
            if saving := draft.shrink(part, draft.listing(part, (), "thinned")):
                spare += saving
                lost |= dict.fromkeys(filter(weight, listed))
    if spare < 0:
        gone, kept = gone + kept, []
    elif lost and carriers:
        all_lost, own = [*lost], len(draft.visible(carriers[0]))
        carrying = _carry(draft, carriers[0], all_lost, all_lost, spare)
        if not carrying or len(carrying.identifiers) < own + len(lost):
            spoken = (each for each in kept + staying if each.role not in ("system", "tools"))
            best = _best_first(draft, all_lost, old, {*_mentioned(draft, spoken)})
            carrying = _carry(draft, carriers[0], all_lost, best, spare)
        if carrying:
            draft.rewrites[carriers[0]] = carrying
    oldest_kept = min((each.index or 0 for each in kept), default=inf)
    draft.drop((each for each in gone if (each.index or 0) < oldest_kept), "oldest")
    draft.drop((each for each in gone if (each.index or 0) > oldest_kept), "oversized")
