"""Signed thinking is refused after any edit before it, so an edit takes the thinking out."""

from collections.abc import Collection, Iterable

from whatfits.transcripts.fitting.draft import SHORTENED, Draft, Rewrite
from whatfits.transcripts.model import Entry

_REMOVED = Rewrite("", 0, "thinking")


def remove_signed(draft: Draft, entries: Iterable[Entry], pins: Collection[int]) -> bool:
    """Says whether there was any to remove."""
    signed = [each for each in entries if each.signed and each.index not in pins]
    signed = [each for each in signed if each.signed[0] not in draft.rewrites]
    for entry in signed:
        draft.rewrites |= dict.fromkeys(entry.signed, _REMOVED)
        last = entry.signed[-1]
        if len(entry.signed) == len(entry.parts) and last.wrap:  # It may not be left empty.
            draft.rewrites[last] = Rewrite(SHORTENED, draft.count(SHORTENED), "thinking")
    return bool(signed)
