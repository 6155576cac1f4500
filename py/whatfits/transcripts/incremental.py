"""Fit a growing history call after call, reading only the messages that are new.

The result is always that of `fit_transcript`. Whenever a request is anything but the last one with
a whole new turn after it, it is read from its start.
"""

from collections import deque
from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy
from dataclasses import is_dataclass
from datetime import datetime
from threading import Lock
from typing import Any

from whatfits.core.counters import Counter
from whatfits.core.items import ContextBudget
from whatfits.transcripts.conversations import find_conversations, read_conversation
from whatfits.transcripts.fit import fit_transcript
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.fitting.key_facts import has_marks
from whatfits.transcripts.fitting.stable import StableLoop
from whatfits.transcripts.formats.registry import FORMATS
from whatfits.transcripts.model import Entry, Transcript, TranscriptFinding
from whatfits.transcripts.objects import as_plain
from whatfits.transcripts.recordings import Conversation
from whatfits.transcripts.warnings import warnings_for
from whatfits.transcripts.writing import write_messages

REMEMBERED_CONVERSATIONS = 16
Body = dict[str, Any]


def _state(message: Any) -> Any:
    """An object's attributes are compared many times faster than the object is."""
    return getattr(message, "__dict__", message)


def _copy(value: Any) -> Any:
    """It is `deepcopy`, but quicker for what most messages are made of."""
    if value is None or type(value) in (str, int, datetime):
        return value
    if type(value) is dict:
        return {name: _copy(each) for name, each in value.items()}
    if type(value) is list:
        return [_copy(each) for each in value]
    if is_dataclass(value) and hasattr(value, "__dict__"):
        twin = object.__new__(type(value))
        vars(twin).update(_copy(vars(value)))
        return twin
    return deepcopy(value)


def _has_marks(messages: list[Entry]) -> bool:
    return any(has_marks(part.text) for entry in messages for part in entry.parts)


class _Progress:
    """How far one conversation has been fitted."""

    def __init__(self, fitter: Fitter, loop: StableLoop, fields: Body) -> None:
        self.fitter, self.loop, self.fields = fitter, loop, fields
        self.seen: list[Any] = []
        """Copies of the messages, so that one that is later edited in place is noticed."""
        self.sent: list[Any] = []
        self.has_marks = False

    def is_continued_by(self, fields: Body, messages: list[Any]) -> bool:
        with suppress(ValueError, TypeError):  # A tool's array may refuse to be compared.
            old = [*map(_state, messages[: len(self.seen)])]
            return len(messages) > len(old) and old == self.seen and fields == self.fields
        return False

    def can_extend(self, later: Fitter) -> bool:
        """Whether the new messages mean the same by themselves as they do after the others."""
        old, new = self.fitter.transcript, later.transcript
        # A first message alone may fit several formats.
        if later.faults or new.model != old.model or len(old.messages) == 1:
            return False
        if not new.messages[0].starts_a_turn or old.messages[-1].role == "assistant":
            return False
        if old.traits.forgets_reasoning and any(each.role == "user" for each in new.messages):
            return False
        return not (self.has_marks and later.recorded) and not any(e.refers for e in new.messages)

    def advance(self, later: Fitter, messages: list[Any]) -> bool:
        """Make the calls for the messages that `later` has read, and say if the last one fits."""
        draft, new = self.loop.draft, messages[len(self.seen) :]
        rewrites = len(draft.rewrites)
        calls = list(self.loop.calls(later.groups, later.recorded))
        if rewrites != len(draft.rewrites) or any(call.was_cut for call in calls):
            self.sent = write_messages(messages, self.fitter.transcript, draft)
        else:
            self.sent += new
        self.has_marks = self.has_marks or _has_marks(later.transcript.messages)
        return not calls[-1].shortfall


class IncrementalFitter:
    """It may serve many conversations, and from many threads."""

    def __init__(
        self, budget: ContextBudget | int, counter: Counter, keep_tools: Collection[str]
    ) -> None:
        # A wrong argument is named now, and not in the middle of a run.
        self._budget = fit_transcript([], budget, counter=counter).budget
        self._counter, self._keep_tools = counter, keep_tools
        self._recent: deque[_Progress] = deque(maxlen=REMEMBERED_CONVERSATIONS)
        self._lock = Lock()

    def _read_after(self, earlier: Transcript, messages: list[Any]) -> Fitter:
        found = Conversation((), as_plain(messages), {"model": earlier.model})
        return Fitter(read_conversation(found, FORMATS[earlier.format]), self._counter)

    def _take(self, fields: Body, messages: list[Any]) -> _Progress | None:
        """Take out the progress that these messages continue, so that no other thread uses it."""
        with self._lock:
            found = next((p for p in self._recent if p.is_continued_by(fields, messages)), None)
            if found:
                self._recent.remove(found)
            return found

    def _resume(self, fields: Body, name: str, messages: list[Any]) -> tuple[_Progress, Fitter]:
        """Return the conversation's progress, and its messages that are still to be added."""
        if progress := self._take(fields, messages):
            later = self._read_after(progress.fitter.transcript, messages[len(progress.seen) :])
            if progress.can_extend(later):
                progress.fitter.extend(later)
                return progress, later
        [found] = find_conversations({**fields, name: list(messages)})
        fitter = Fitter(read_conversation(found), self._counter)
        usable = self._budget.usable_input_tokens
        loop = StableLoop(fitter.transcript, Draft(fitter.count), usable, self._keep_tools)
        return _Progress(fitter, loop, _copy(fields)), fitter

    def fit(
        self, fields: Body, name: str, messages: list[Any]
    ) -> tuple[list[Any], Collection[TranscriptFinding]]:
        """Fit a request that has `messages` under `name`, and return them with the warnings."""
        progress, later = self._resume(fields, name, messages)
        if not (messages and progress.advance(later, messages)):
            request, budget = {**fields, name: messages}, self._budget
            fitted = fit_transcript(
                request, budget, counter=self._counter, keep_tools=self._keep_tools
            )
            return fitted.data[name], fitted.warnings
        result = list(progress.sent), warnings_for(progress.fitter, progress.loop.draft)
        with suppress(TypeError, RecursionError):  # What cannot be copied is not remembered.
            progress.seen += [_copy(_state(each)) for each in messages[len(progress.seen) :]]
            with self._lock:
                self._recent.appendleft(progress)
        return result
