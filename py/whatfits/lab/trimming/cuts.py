"""The cuts that people write by hand, beside which `fit_transcript` is shown."""

from collections.abc import Collection

from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import REPLY_TOKENS, Fitter
from whatfits.transcripts.fitting.thinking import remove_signed


def size_of(fitter: Fitter, draft: Draft) -> int:
    return REPLY_TOKENS + draft.total(each for each in fitter.entries if each not in draft.dropped)


def cut_by_hand(fitter: Fitter, trim: str, usable: int, pins: frozenset[int]) -> Draft:
    """Drop the oldest until the rest fits. The task and the latest round always stay."""
    draft = Draft(fitter.count)
    if trim == "rounds_and_thinking" and fitter.total > usable:
        remove_signed(draft, fitter.transcript.messages, pins)
    pieces = fitter.groups[1:-1]
    if trim == "oldest_messages":
        pieces = [[entry] for group in pieces for entry in group]
    excess = size_of(fitter, draft) - usable
    for piece in pieces:
        if excess > 0 and pins.isdisjoint(entry.index for entry in piece):
            excess -= draft.total(piece)
            draft.drop(piece, "oldest")
    return draft


def keeping(fitter: Fitter, keys: Collection[str]) -> Draft:
    """Only these messages, without their thinking. An exercise's function chooses them."""
    draft, messages = Draft(fitter.count), fitter.transcript.messages
    remove_signed(draft, messages, ())
    draft.drop([entry for entry in messages if entry.key not in keys], "oldest")
    return draft
