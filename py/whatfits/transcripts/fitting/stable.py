"""A cut that stays put: replay the conversation's calls, and cut only when one overflows.

What a call is sent depends only on what came before it, so the replay repeats every earlier cut
exactly, and nothing has to be stored. A cut looks only at what the last one left, which fits the
window, so the time grows no faster than the history.
"""

from collections.abc import Iterator
from typing import NamedTuple

from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.history import fit_history
from whatfits.transcripts.fitting.rounds import Group, Standing, decide_standing
from whatfits.transcripts.fitting.squeezing import Terms, squeeze
from whatfits.transcripts.fitting.thinking import remove_signed
from whatfits.transcripts.model import Entry, Transcript

STABLE_SHARES = (0.5, 0.2, 0.35)
"""Old rounds shrink to a fifth of the room, so that the next cut is far off. Dropping changes the
request's very start, so it waits until they fill half even then, and goes down to about a third."""


class StableCall(NamedTuple):
    sent: list[Entry]
    """The messages, which are valid until the next call is asked for."""
    size: int
    was_cut: bool
    shortfall: int


def _standing_of(
    transcript: Transcript, sent: list[Entry], groups: dict[Entry, int], terms: Terms
) -> Standing:
    left: dict[int, Group] = {}
    for entry in sent:
        left.setdefault(groups[entry], []).append(entry)
    standing = decide_standing(transcript, [*left.values()], terms.pins)
    # A big round that the talk has moved on from would leave no room, and every call would be cut.
    return standing.relaxed() if standing.relaxed else standing


def stable_calls(
    draft: Draft, transcript: Transcript, groups: list[Group], terms: Terms
) -> Iterator[StableCall]:
    """One before each of the model's turns, and one at the end. `draft` changes as they go."""
    terms = terms._replace(shares=STABLE_SHARES)
    numbers = {entry: n for n, group in enumerate(groups) for entry in group}
    sent: list[Entry] = []
    size = draft.total(transcript.header)
    for entry in [*numbers, None]:
        if entry is None or entry.starts_a_turn:
            shortfall, is_over = 0, size > terms.room
            if is_over:
                standing = _standing_of(transcript, sent, numbers, terms)
                shortfall = squeeze(draft, standing, terms)
                if shortfall and entry:  # That call cannot have been made so, but a later one can.
                    fit_history(draft, standing.rounds, [], terms.rooms(terms.room, terms.room))
                sent = [each for each in sent if each not in draft.dropped]
                size = draft.total(transcript.header) + draft.total(sent)
            yield StableCall(sent, size, is_over, shortfall)
        if entry:
            if entry.signed and (draft.rewrites or draft.dropped) and not terms.keeps_thinking:
                remove_signed(draft, [entry], terms.pins)
            sent.append(entry)
            size += draft.total([entry])
