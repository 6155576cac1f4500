"""Fit a vendor's request, as parsed JSON or an SDK's objects, into a budget."""

from collections.abc import Iterable
from typing import Any

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import ContextBudget
from whatfits.transcripts.conversations import find_conversations, read_conversation
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.fitting.fitter import Fitter, used_tokens
from whatfits.transcripts.model import TranscriptFinding
from whatfits.transcripts.paths import Path, replaced
from whatfits.transcripts.results import FittedTranscript, MessageDecision
from whatfits.transcripts.warnings import warnings_for
from whatfits.transcripts.writing import changes_to


def _in_conversation(number: int, finding: TranscriptFinding) -> TranscriptFinding:
    if "index" not in finding.values:
        return TranscriptFinding(finding.code, {**finding.values, "conversation": number})
    index = f"{number}:{finding.values['index']}"
    return TranscriptFinding(finding.code, {**finding.values, "index": index})


def fit_transcript(
    data: Any,
    budget: ContextBudget | int,
    *,
    counter: Counter = count_by_script,
    pins: Iterable[int] = (),
    stable: bool = False,
) -> FittedTranscript:
    """Deduplicate, shorten and then drop old rounds, until the whole request is within budget.

    In a loop, pass the whole history with `stable=True`: it then cuts seldom and deep, and
    otherwise only appends, which keeps a prompt cache warm.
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
    conversations, pinned = find_conversations(data), frozenset(pins)
    if pinned and len(conversations) > 1:
        raise TranscriptError("pin_in_many", n=len(conversations))

    changes: dict[Path, Any] = {}
    decisions: list[MessageDecision] = []
    warnings: list[TranscriptFinding] = []
    used = original = 0
    for number, found in enumerate(conversations):
        fitter = Fitter(read_conversation(found), counter)
        draft, decided = fitter.fit(budget.usable_input_tokens, pinned, stable=stable)
        warned = warnings_for(fitter, draft)
        if len(conversations) > 1:
            decided = [each._replace(key=f"{number}:{each.key}") for each in decided]
            warned = [_in_conversation(number, each) for each in warned]
        decisions += decided
        warnings += warned
        if fitter.total > original:
            original, format = fitter.total, fitter.transcript.format
        used = max(used, used_tokens(decided))
        changes |= changes_to(data, found.path, fitter.transcript, draft)
    fitted = replaced(data, changes)
    return FittedTranscript(fitted, used, original, (*decisions,), (*warnings,), format, budget)
