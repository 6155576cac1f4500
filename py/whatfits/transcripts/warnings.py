"""Why a vendor may refuse a fitted request, or count it higher."""

from collections.abc import Iterator

from whatfits.inputs.errors import excerpt
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.model import Entry, TranscriptFinding

TOLERATED_ERROR = 0.25
"""Of the vendor's own count, where a recording has that."""


def _both_counts(fitter: Fitter) -> tuple[int, int] | None:
    """Ours and the vendor's, of the last request for which the vendor's is recorded."""
    ours = fitter.total
    if fitter.transcript.usage:
        return ours, fitter.transcript.usage.input
    for entry in reversed(fitter.transcript.messages):
        ours -= entry.cost
        if entry.usage and entry.starts_a_turn:
            return ours, entry.usage.input
    return None


def _of_a_field(entry: Entry) -> Iterator[TranscriptFinding]:
    if entry.strays:
        yield TranscriptFinding("unknown_field", {"name": excerpt(entry.key)})
    if entry.has_uncounted and entry.role == "tools":
        yield TranscriptFinding("tool_prompt", {})
    elif entry.has_uncounted:
        yield TranscriptFinding("stored_context", {"name": excerpt(entry.key)})


def _of_messages(fitter: Fitter, draft: Draft) -> Iterator[TranscriptFinding]:
    has_changed, is_remedied = False, fitter.transcript.rules.drops_stale_thinking
    for entry in fitter.transcript.messages:
        place = {"index": entry.index}
        for name in dict.fromkeys(entry.strays):
            yield TranscriptFinding("unknown_text", {**place, "name": excerpt(name)})
        if entry in draft.dropped:
            has_changed = True
            continue
        is_signed = any(part not in draft.rewrites for part in entry.signed)
        if is_signed and has_changed and not is_remedied:
            yield TranscriptFinding("thinking_invalidated", place)
        if entry.has_uncounted:
            yield TranscriptFinding("uncounted", place)
        has_changed = has_changed or not draft.rewrites.keys().isdisjoint(entry.parts)


def warnings_for(fitter: Fitter, draft: Draft) -> list[TranscriptFinding]:
    found = [*fitter.faults]
    if (counts := _both_counts(fitter)) and abs(counts[0] / counts[1] - 1) > TOLERATED_ERROR:
        found.append(TranscriptFinding("vendor_count", {"cost": counts[0], "tokens": counts[1]}))
    if any(entry.signed or entry.has_uncounted or entry.strays for entry in fitter.entries):
        found += (each for entry in fitter.transcript.header for each in _of_a_field(entry))
        found += _of_messages(fitter, draft)
    return found
