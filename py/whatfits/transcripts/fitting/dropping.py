"""Drop the oldest rounds. The oldest one that stays lists the ids that would go with them.

An id is cheap, and is often needed long after its round: the customer's, from the first answer.
No message is added for the list, so the result is always the input with things taken out.
"""

from collections.abc import Iterable
from itertools import chain

from whatfits.core.text.identifiers import SHORTEST_ALONE, weight
from whatfits.transcripts.fitting.draft import CARRIED, Draft, Rewrite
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


def _best_first(draft: Draft, lost: list[str], gone: list[Entry], kept: list[Entry]) -> list[str]:
    """First those that a user or a call has used; then names before amounts; then the newest."""
    parts = [part for entry in gone for part in entry.parts if part.kind in ("user", "call")]
    used = set[str]().union(*map(draft.visible, parts))
    present = set(
        _mentioned(draft, (each for each in kept if each.role not in ("system", "tools")))
    )
    missing = [each for each in lost if each not in present]
    return sorted(missing, key=lambda each: (each in used, weight(each)))[::-1]


def _carry(draft: Draft, part: Part, identifiers: list[str], spare: int) -> Rewrite:
    """As many of `identifiers` as `spare` has room for, after the part's own text."""
    own = draft.rewrites[part].text if part in draft.rewrites else part.text

    def text_with(count: int) -> str:
        return f"{own} {CARRIED.format(' '.join(identifiers[:count]))}".lstrip()

    count = draft.most_that_fit(min(len(identifiers), spare), text_with, draft.cost(part) + spare)
    return Rewrite(text_with(count), draft.count(text_with(count)), "carries", identifiers[:count])


def drop_oldest(draft: Draft, rounds: list[list[Entry]], staying: list[Entry], room: int) -> None:
    last_listed = _last_listings(draft, rounds)
    lost: dict[str, None] = {}
    spare, wanted = room - draft.total(chain(*rounds)), 0.0
    first = 0  # The oldest round that stays.
    numbers = reversed(range(len(rounds)))
    last_carrier = next((n for n in numbers if rewritable(rounds[n], *_CARRIERS)), 0)
    while first < len(rounds) - 1 and spare < (wanted if first < last_carrier else 0):
        spare += draft.total(rounds[first])
        for each in _mentioned(draft, rounds[first]):
            if (
                last_listed.get(each, 0) <= first
                and len(each) >= SHORTEST_ALONE
                and each not in lost
            ):
                wanted += (len(each) + (1 if lost else len(CARRIED))) / _CHARACTERS_A_TOKEN
                lost[each] = None
        wanted = min(wanted, room * CARRIED_SHARE)
        first += 1

    gone, kept = [*chain(*rounds[:first])], [*chain(*rounds[first:])]
    carriers = rewritable(kept, *_CARRIERS)
    if spare < wanted:  # No later round can carry, so this one's ids compete with the others.
        for part in carriers:
            listed = draft.visible(part)
            if saving := draft.shrink(part, draft.listing((), "thinned")):
                spare += saving
                lost |= dict.fromkeys(filter(weight, listed))
    if spare < 0:
        gone += kept
    elif lost and carriers:
        carrying = _carry(draft, carriers[0], [*lost], spare)
        if len(carrying.identifiers) < len(lost):
            best = _best_first(draft, [*lost], gone, kept + staying)
            carrying = _carry(draft, carriers[0], best, spare)
        if carrying.identifiers:
            draft.rewrites[carriers[0]] = carrying
    draft.dropped.update(gone)
