"""Fit a vendor's request, as parsed JSON, into a budget."""

from collections.abc import Iterable
from typing import Any

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import ContextBudget
from whatfits.transcripts.conversations import find_conversations, read_conversation
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.fitting.fitter import Fitter, used_tokens
from whatfits.transcripts.model import Path, TranscriptFinding
from whatfits.transcripts.results import FittedTranscript, MessageDecision
from whatfits.transcripts.writing import replaced, write_messages


def fit_transcript(
    data: Any,
    budget: ContextBudget | int,
    *,
    counter: Counter = count_by_script,
    pins: Iterable[int] = (),
) -> FittedTranscript:
    """Deduplicate, shorten and then drop old rounds, until the whole request is within budget.

    `pins` are the positions of messages that must come back unchanged. In a list of conversations
    each is fitted by itself, and the totals are those of the largest.
    Raises TranscriptError for what is no transcript, and ContextOverflowError if the required
    part does not fit.
    """
    if type(budget) is int:
        budget = ContextBudget(budget)
    if not isinstance(budget, ContextBudget):
        raise TypeError(f"budget must be ContextBudget or int, not {type(budget).__name__}")
    if not (callable(counter) and hasattr(counter("text"), "__index__")):
        raise TypeError(f"counter must be a function from str to int, not {counter!r}")
    paths, pinned = find_conversations(data), frozenset(pins)
    if pinned and len(paths) > 1:
        raise TranscriptError("pin_in_many", n=len(paths))

    changes: dict[Path, Any] = {}
    decisions: list[MessageDecision] = []
    warnings: list[TranscriptFinding] = []
    used = original = 0
    for number, path in enumerate(paths):
        fitter = Fitter(read_conversation(data, path), counter)
        draft, decided = fitter.fit(budget.usable_input_tokens, pinned)
        warned = fitter.warnings(draft)
        if len(paths) > 1:
            decided = [each._replace(key=f"{number}:{each.key}") for each in decided]
            warned = [
                TranscriptFinding(
                    each.code, {**each.values, "index": f"{number}:{each.values['index']}"}
                )
                for each in warned
            ]
        decisions += decided
        warnings += warned
        used, original = max(used, used_tokens(decided)), max(original, fitter.total)
        if fitter.transcript.records:
            changes[path] = write_messages(fitter.transcript, draft)
    fitted, format = replaced(data, changes), fitter.transcript.format
    return FittedTranscript(fitted, used, original, (*decisions,), (*warnings,), format, budget)
