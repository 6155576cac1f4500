"""Say what a fit lost of the user's words, and why a vendor may refuse it or count it higher."""

from collections.abc import Iterator

from whatfits.inputs.errors import excerpt
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.model import Entry, TranscriptFinding

TOLERATED_ERROR = 0.25
"""It is a share of the vendor's own count, where a recording has that."""


def _of_the_count(fitter: Fitter) -> Iterator[TranscriptFinding]:
    """Compare our count with the vendor's, for the last request that has one."""
    usage = fitter.transcript.usage
    ours = fitter.counted if usage else fitter.total
    # A reply's usage may be of a request that was cut, so there a lower count proves nothing.
    is_off = usage is not None and ours > usage.input * (1 + TOLERATED_ERROR)
    for entry in () if usage else reversed(fitter.transcript.messages):
        ours -= entry.cost
        if entry.starts_a_turn and (usage := entry.usage):
            break
    if usage and (is_off or ours < usage.input * (1 - TOLERATED_ERROR)):
        yield TranscriptFinding("vendor_count", {"cost": ours, "tokens": usage.input})


def _of_a_field(entry: Entry) -> Iterator[TranscriptFinding]:
    if entry.strays:
        yield TranscriptFinding("unknown_field", {"name": excerpt(entry.key)})
    if entry.has_uncounted:
        yield TranscriptFinding("stored_context", {"name": excerpt(entry.key)})


def _of_messages(fitter: Fitter, draft: Draft) -> Iterator[TranscriptFinding]:
    has_changed, binds_thinking = False, fitter.transcript.rules.binds_thinking
    for entry in fitter.transcript.messages:
        place = {"index": entry.index}
        for name in dict.fromkeys(entry.strays):
            yield TranscriptFinding("unknown_text", {**place, "name": excerpt(name)})
        if entry in draft.dropped:
            has_changed = True
            continue
        is_bound = binds_thinking and draft.has_thinking(entry)
        if is_bound and has_changed and entry not in draft.signed_as_sent:
            yield TranscriptFinding("thinking_invalidated", place)
        if entry.has_uncounted:
            yield TranscriptFinding("uncounted", place)
        has_changed = has_changed or not draft.rewrites.keys().isdisjoint(entry.parts)


def _of_the_users_words(fitter: Fitter, draft: Draft) -> Iterator[TranscriptFinding]:
    for entry in [e for e in fitter.transcript.messages if e.role == "user" or e.may_be_users]:
        causes = [draft.rewrites[part].cause for part in entry.parts if part in draft.rewrites]
        if "user_cut" in causes or draft.dropped.get(entry) == "user_dropped":
            yield TranscriptFinding("user_words_lost", {"index": entry.index})
        elif entry.may_be_users and (causes or entry in draft.dropped):
            yield TranscriptFinding("taken_for_output", {"index": entry.index})


def warnings_for(fitter: Fitter, draft: Draft) -> list[TranscriptFinding]:
    found = [*_of_the_users_words(fitter, draft), *fitter.faults, *_of_the_count(fitter)]
    if any(entry.signed or entry.has_uncounted or entry.strays for entry in fitter.entries):
        found += (each for entry in fitter.transcript.header for each in _of_a_field(entry))
        found += _of_messages(fitter, draft)
    return found
