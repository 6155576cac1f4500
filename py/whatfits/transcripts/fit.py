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


def tool_names(keep_tools: Iterable[str]) -> frozenset[str]:
    """A single string would be taken for its letters, and a tool itself would match no name."""
    names = [] if isinstance(keep_tools, str) else list(keep_tools)
    if isinstance(keep_tools, str) or not all(isinstance(each, str) for each in names):
        raise TypeError('keep_tools must be a list of tools\' names, such as ["load_skill"]')
    return frozenset(names)


def fit_transcript(
    data: Any,
    budget: ContextBudget | int,
    *,
    counter: Counter = count_by_script,
    pins: Iterable[int] = (),
    keep_tools: Iterable[str] = (),
    stable: bool = True,
) -> FittedTranscript:
    """Shorten and then drop old rounds, until the whole request is within the budget.

    In a loop, pass the whole history before each call. It is cut seldom and deep, and otherwise
    only appended to, which keeps a prompt cache warm. With `stable=False`, as little as possible is
    taken out, which suits a history that is fitted only once.

    `pins` are the positions of messages that must come back unchanged, and `keep_tools` names the
    tools whose results must. In a list of conversations, each is fitted by itself, and the totals
    are those of the largest.

    Raises TranscriptError for what is no transcript, and ContextOverflowError if the required
    part does not fit.
    """
    if type(budget) is int:
        budget = ContextBudget(budget)
    if not isinstance(budget, ContextBudget):
        raise TypeError(f"budget must be ContextBudget or int, not {type(budget).__name__}")
    if not (callable(counter) and hasattr(counter("text"), "__index__")):
        raise TypeError(f"counter must be a function from str to int, not {counter!r}")
    kept_tools = tool_names(keep_tools)
    conversations, pinned = find_conversations(data), frozenset(pins)
    if pinned and len(conversations) > 1:
        raise TranscriptError("pin_in_many", n=len(conversations))

    changes: dict[Path, Any] = {}
    decisions: list[MessageDecision] = []
    warnings: list[TranscriptFinding] = []
    used = original = 0
    for number, found in enumerate(conversations):
        fitter = Fitter(read_conversation(found), counter)
        draft, decided = fitter.fit(budget.usable_input_tokens, pinned, kept_tools, stable=stable)
        warned = warnings_for(fitter, draft)
        if len(conversations) > 1:
            decided = [each._replace(key=f"{number}:{each.key}") for each in decided]
            warned = [_in_conversation(number, each) for each in warned]
        decisions += decided
        warnings += warned
        if fitter.total > original:
            original, format = fitter.total, fitter.transcript.format
        used = max(used, used_tokens(draft, decided))
        changes |= changes_to(data, found.path, fitter.transcript, draft)
    fitted = replaced(data, changes)
    return FittedTranscript(fitted, used, original, (*decisions,), (*warnings,), format, budget)
