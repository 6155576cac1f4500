"""A cut that stays put: replay the conversation's calls, and cut only when one overflows.

What a call is sent depends only on what came before it, so the replay repeats every earlier cut
exactly, and nothing has to be stored. A cut looks only at what the last one left, which fits the
window, so the time grows no faster than the history.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from whatfits.transcripts.fitting.counting import REPLY_TOKENS, Calibration
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fit_request import CutResult, Depth, fit_request
from whatfits.transcripts.fitting.groups import Group
from whatfits.transcripts.fitting.plan import make_plan
from whatfits.transcripts.fitting.shorten_history import shorten_history
from whatfits.transcripts.model import Entry, Transcript

DEEP = Depth(most=0.5, after_shortening=0.2, after_dropping=0.35, for_user=0.75)
"""Old rounds shrink to a fifth of the room, so that the next cut is far off. Dropping changes the
request's very start, so it waits until they fill half even then, and goes down to about a third."""


class StableCall(NamedTuple):
    sent: list[Entry]
    """The messages. The list changes when the next call is asked for."""
    size: int
    """The cost of the fields and the messages."""
    was_cut: bool
    shortfall: int


class StableLoop:
    """The calls of one conversation. `draft` changes as they are made."""

    def __init__(
        self, transcript: Transcript, draft: Draft, usable: int, keep_tools: Collection[str]
    ) -> None:
        self.draft, self.calibration = draft, Calibration(transcript)
        self._transcript, self._usable, self._keep_tools = transcript, usable, keep_tools
        self._group_of: dict[Entry, Entry] = {}
        self._sent: list[Entry] = []
        self._size = self._uncut = REPLY_TOKENS + draft.total(transcript.header)
        self._has_just_called = False

    def calls(self, groups: list[Group], recorded: Mapping[Entry, int]) -> Iterator[StableCall]:
        """Add these messages, with a call before each of the model's turns and one at the end.

        `recorded` has the vendor's count of some calls, which corrects the calls that follow them.
        """
        for group in groups:
            for entry in group:
                if entry.starts_a_turn and not self._has_just_called:
                    yield self._call()
                if entry in recorded:
                    self._learn(entry, recorded[entry])
                if entry.signed and entry.index not in self.draft.pins:
                    self.draft.signed_as_sent.add(entry)
                self._group_of[entry] = group[0]
                self._sent.append(entry)
                self._size += self.draft.total([entry])
                self._uncut += entry.cost
                self._has_just_called = False
        yield self._call()

    def _call(self) -> StableCall:
        room, shortfall, waived = self.calibration.room(self._usable), 0, 0
        if is_over := self._size > room:
            self.draft.inferred = self.calibration.doubtful
            _, shortfall, waived = self._cut(room - REPLY_TOKENS)
        self.draft.correction = self.calibration.predict(self._size - waived) - self._size
        self._has_just_called = True
        return StableCall(self._sent, self._size - REPLY_TOKENS, is_over, shortfall)

    def _cut(self, room: int) -> CutResult:
        draft, groups = self.draft, dict[Entry, Group]()
        for entry in self._sent:
            groups.setdefault(self._group_of[entry], []).append(entry)
        # A big round that the talk has moved on from would leave no room, and every call be cut.
        plan = make_plan(
            self._transcript,
            [*groups.values()],
            draft.pins,
            self._keep_tools,
            holds_finished_round=False,
        )
        result = fit_request(draft, plan, room, DEEP, lambda: plan)
        if result.shortfall:  # This call cannot have been made so, but a later one can.
            shorten_history(draft, plan, {}, DEEP.targets(room, room), cuts_latest=True)
        self._sent = [each for each in self._sent if each not in draft.dropped]
        self._size = REPLY_TOKENS + draft.total(self._transcript.header) + draft.total(self._sent)
        return result

    def _learn(self, entry: Entry, theirs: int) -> None:
        """The history may come from a loop that never cut, which the vendor's count then shows.

        Its thinking is then signed over text that we have changed.
        """
        predict = self.calibration.predict
        was_uncut = theirs**2 > predict(self._size) * predict(self._uncut)
        self.calibration.learn(self._uncut if was_uncut else self._size, theirs)
        if was_uncut and self._size < self._uncut and self._transcript.rules.binds_thinking:
            self.draft.remove_thinking([entry])
