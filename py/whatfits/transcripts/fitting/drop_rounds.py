"""Drop the oldest rounds. The oldest one that stays lists the ids that would go with them.

An id is cheap, and is often needed long after its round: the customer's, from the first answer.
No message is added for the list, so the result is always the input with things taken out.
"""

from collections.abc import Iterable
from itertools import chain, filterfalse
from math import inf

from whatfits.core.text.identifiers import SHORTEST_ALONE, weight
from whatfits.core.text.shorten import most_that_fit
from whatfits.transcripts.fitting.draft import Draft, Rewrite
from whatfits.transcripts.fitting.key_facts import facts_of
from whatfits.transcripts.fitting.truncate_text import holds_code
from whatfits.transcripts.model import Entry, Part

CARRIED_SHARE = 2 / 3
"""The most of the room that rounds are dropped to clear for the list."""
_MOST_UNLISTED = 200
_SHORT_LIST = 300
_CARRIED = "[ids from {} removed messages: {}]"
# Text under an unknown name may never have been sent, so its ids must not get into a mark.
_SPOKEN = ("user", "reply", "call", "result")


def _mentioned(draft: Draft, entries: Iterable[Entry]) -> list[str]:
    parts = (part for entry in entries for part in entry.parts if part.kind in _SPOKEN)
    return [each for part in parts for each in draft.visible(part)]


def _carriers(draft: Draft, entries: Iterable[Entry]) -> list[Part]:
    """The parts that the list may be added to. A user's words and the model's code never are."""
    return [
        part
        for entry in entries
        for part in entry.parts
        if part.path and part.kind in ("reply", "result")
        if part.kind == "result" or part in draft.rewrites or not holds_code(part.text)
    ]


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
    parts = (part for entry in old for part in entry.parts)
    mentions = [each for part in parts for each in facts_of(part).identifiers]
    newest = {each: n for n, each in enumerate([*lost, *mentions])}
    used = draft.used_identifiers(old)
    missing = [each for each in lost if each not in present]
    return sorted(missing, key=lambda each: (each in used, weight(each), newest[each]))[::-1]


def _carry(
    draft: Draft, part: Part, lost: list[str], best: list[str], spare: int, messages: int
) -> int:
    """List as many of the `best` ids as fit in `spare` after the part's text, and say how many."""
    own = draft.rewrites[part].text if part in draft.rewrites else part.text

    def first(count: int) -> list[str]:
        return [*filter({*best[:count]}.__contains__, lost)]

    def text_with(count: int) -> str:
        return f"{own} {_CARRIED.format(messages, ' '.join(first(count)))}".lstrip()

    def added(count: int) -> int:
        return draft.count(text_with(count)) - draft.cost(part)

    count = most_that_fit(min(len(best), spare), added, spare)
    if count:
        text, identifiers = text_with(count), [*first(count), *draft.visible(part)]
        draft.rewrites[part] = Rewrite(text, draft.count(text), "carries", identifiers)
    return count


def _oversized(draft: Draft, rounds: list[list[Entry]], room: int) -> list[list[Entry]]:
    """A round that cannot shrink goes first, so that it does not take all before it along."""
    limit, newest = max(200, room // 2), rounds[-1]
    return [each for each in rounds if draft.total(each) > (room if each is newest else limit)]


def _cheapest_carrier(draft: Draft, rounds: list[list[Entry]]) -> list[Entry]:
    """The round that costs least besides its texts. A plain reply costs less than a call."""

    def overhead(entries: list[Entry]) -> float:
        carriers = _carriers(draft, entries)
        return draft.total(entries) - sum(map(draft.cost, carriers)) if carriers else inf

    return min(reversed(rounds), key=overhead)


def _how_many_go(
    draft: Draft, rounds: list[list[Entry]], target: int
) -> tuple[int, dict[str, None], int]:
    """Return how many rounds go, the ids that go with them, and the room for listing those."""
    last_listed = _last_listings(draft, rounds)
    lost = dict.fromkeys(draft.unlisted)
    size, for_list, count = draft.total(chain(*rounds)), 0, 0
    most_for_list = int(target * CARRIED_SHARE)
    numbers = reversed(range(len(rounds)))
    last_carrier = next((n for n in numbers if _carriers(draft, rounds[n])), 0)
    while count < len(rounds) - 1 and size + (for_list if count < last_carrier else 0) > target:
        size -= draft.total(rounds[count])
        new = {
            each: None
            for each in _mentioned(draft, rounds[count])
            if each not in lost
            and last_listed.get(each, 0) <= count
            and len(each) >= SHORTEST_ALONE
        }
        if new and for_list < most_for_list:
            added = " ".join(new) if lost else _CARRIED.format(len(rounds), " ".join(new))
            for_list = min(most_for_list, for_list + draft.count(f" {added}") + 1)
        lost |= new
        count += 1
    return count, lost, for_list


def drop_rounds(
    draft: Draft, in_order: list[list[Entry]], staying: list[Entry], target: int, limit: int
) -> None:
    """Drop rounds until the rest, with the list of ids, costs at most `target`.

    A short list may go past that, up to `limit`, since it costs little and saves many ids.
    """

    def room_beside(kept: list[Entry]) -> int:
        size = draft.total(kept)
        return max(target - size, min(_SHORT_LIST, limit - size))

    oversized = _oversized(draft, in_order, target)
    too_big = {*chain(*oversized)}
    rounds = oversized + [each for each in in_order if each[0] not in too_big]
    count, lost, for_list = _how_many_go(draft, rounds, target)
    kept = [*chain(*rounds[count:])]
    carriers, spare = _carriers(draft, kept), room_beside(kept)
    if spare < for_list and (carriers or count == len(rounds) - 1):
        # There is room for little but the list, so all the ids compete for it.
        lost |= dict.fromkeys(filter(weight, _mentioned(draft, kept)))
        kept = _cheapest_carrier(draft, rounds)
        carriers = _carriers(draft, kept)
        for part in carriers:
            draft.shrink(part, draft.bare_mark(part, "thinned"))
        spare = room_beside(kept)
    gone = [*filterfalse(set(kept).__contains__, chain(*in_order))]
    if spare < 0:
        gone, kept, carriers = gone + kept, [], []
    present = {*_mentioned(draft, kept + staying)} if lost and carriers else set()
    best = _best_first(draft, [*lost], [*chain(*in_order)], present)
    messages = len(draft.dropped) + len(gone)
    listed = _carry(draft, carriers[0], [*lost], best, spare, messages) if carriers else 0
    draft.unlisted = best[listed : listed + _MOST_UNLISTED][::-1]
    oldest_kept = min((each.index or 0 for each in kept), default=inf)
    for entry in gone:
        is_out_of_turn = entry in too_big and (entry.index or 0) > oldest_kept
        draft.drop([entry], "oversized" if is_out_of_turn else "oldest")
