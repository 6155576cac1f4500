"""Count one conversation once, then fit it to any number of budgets."""

from collections import deque
from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import chain
from math import ceil
from typing import cast

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import ContextOverflowError, Decision, Status
from whatfits.inputs.errors import excerpt
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.fitting.counting import REPLY_TOKENS, Calibration, price
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fit_request import Depth, fit_request
from whatfits.transcripts.fitting.groups import group_messages
from whatfits.transcripts.fitting.plan import CutPlan, make_plan
from whatfits.transcripts.fitting.stable import StableLoop
from whatfits.transcripts.model import Entry, Transcript
from whatfits.transcripts.results import CHANGES, MessageDecision


def used_tokens(draft: Draft, decisions: list[MessageDecision]) -> int:
    sent = sum(each.cost for each in decisions if each.status != "dropped")
    return REPLY_TOKENS + sent + draft.correction


def counter_for(transcript: Transcript, counter: Counter) -> Counter:
    """Our estimate follows OpenAI's tokenizer, and other vendors' make more tokens of a text.

    Any other counter is the caller's choice, and is taken at its word.
    """
    scale = transcript.traits.tokenizer_scale
    if counter is not count_by_script or scale == 1:
        return counter
    return lambda text: ceil(scale * count_by_script(text))


class Fitter:
    def __init__(self, transcript: Transcript, counter: Counter) -> None:
        self.count = counter_for(transcript, counter)
        self.recorded = price(transcript, self.count)
        self._take(transcript)

    def _take(self, transcript: Transcript) -> None:
        self.transcript, self.entries = transcript, transcript.entries
        self._calibration = Calibration(transcript)
        self.counted = REPLY_TOKENS
        """Our own count of the whole request."""
        self._count(self.entries)
        if transcript.usage and not transcript.may_run_tools:
            self._calibration.learn(self.counted, transcript.usage.input)
        self.groups, faults = group_messages(transcript)
        self.faults = sorted(transcript.faults + faults, key=lambda f: f.values.get("index", -1))

    def _count(self, entries: list[Entry]) -> None:
        for entry in entries:
            if entry in self.recorded:
                self._calibration.learn(self.counted, self.recorded[entry])
            self.counted += entry.cost

    @property
    def total(self) -> int:
        """Our count of the whole request, corrected by the vendor's counts."""
        return self._calibration.predict(self.counted)

    def extend(self, later: "Fitter") -> None:
        """Add messages that were read by themselves, and that refer to nothing before them."""
        messages = later.transcript.messages
        for index, entry in enumerate(messages, start=len(self.transcript.messages)):
            entry.index, entry.key = index, str(index)
        self.transcript.records += later.transcript.records
        self.transcript.messages += messages
        self.entries += messages
        self.groups += later.groups
        self.recorded |= later.recorded
        self._count(messages)

    def before(self, index: int) -> "Fitter":
        """The conversation as it was before that message."""
        earlier, messages = copy(self), self.transcript.messages[:index]
        earlier._take(replace(self.transcript, messages=messages, usage=None))
        return earlier

    def fit(
        self,
        usable: int,
        pins: Collection[int] = (),
        keep_tools: Collection[str] = (),
        *,
        stable: bool = False,
    ) -> tuple[Draft, list[MessageDecision]]:
        """Raises ContextOverflowError."""
        for index in pins:
            if type(index) is not int or not 0 <= index < len(self.transcript.records):
                raise TranscriptError("no_such_message", index=excerpt(repr(index)))
        plan_for = partial(make_plan, self.transcript, self.groups, pins, keep_tools)
        calibration = self._calibration
        # Instructions that overflow would make each call of the replay a cut of them all.
        instructions = sum(each.cost for each in self.entries if each.role in ("system", "tools"))
        may_be_cut = self.total > usable or self.recorded
        if stable and may_be_cut and instructions <= usable and self._is_replayable():
            draft = Draft(self.count, pins)
            loop = StableLoop(self.transcript, draft, usable, keep_tools)
            if not deque(loop.calls(self.groups, self.recorded), maxlen=1)[0].shortfall:
                plan = plan_for(holds_finished_round=not (draft.rewrites or draft.dropped))
                return draft, list(self._decisions(draft, plan))
            calibration = loop.calibration  # A single cut will say how much must stay.

        draft, plan = Draft(self.count, pins), plan_for(holds_finished_round=True)
        room, shortfall, waived = calibration.room(usable), 0, 0
        if self.counted > room:
            draft.inferred = calibration.doubtful
            replan = partial(plan_for, holds_finished_round=False)
            plan, shortfall, waived = fit_request(draft, plan, room - REPLY_TOKENS, Depth(), replan)
        if shortfall:
            draft.drop(chain(*plan.rounds, *plan.user_turns, plan.answered), "no_room")
            decisions = cast(tuple[Decision, ...], tuple(self._decisions(draft, plan)))
            raise ContextOverflowError(calibration.predict(room + shortfall), usable, decisions)
        size = REPLY_TOKENS + draft.total(e for e in self.entries if e not in draft.dropped)
        draft.correction = calibration.predict(size - waived) - size
        return draft, list(self._decisions(draft, plan))

    def _is_replayable(self) -> bool:
        """A recorded request comes with a count of the whole, which no earlier call could know."""
        return self.transcript.usage is None or self.total == self.counted

    def _decisions(self, draft: Draft, plan: CutPlan) -> Iterator[MessageDecision]:
        rewrites, dropped, latest = draft.rewrites, draft.dropped, set(plan.latest)
        for entry in self.entries:
            status: Status = "kept"
            cost, cause, detail = entry.cost, "fits", ""
            if entry in dropped:
                yield MessageDecision(entry.key, "dropped", cost, dropped[entry], detail, cost)
                continue
            if entry in plan.required:
                status, cause = "required", plan.required[entry]
            elif entry in latest:
                status, cause = "required", "latest_round"
            elif plan.partners.get(entry) is entry:
                status, cause = "required", "kept_tool"
            elif entry in plan.partners:
                status, cause, detail = "required", "partner", plan.partners[entry].key
            elif entry.role == "aside":
                cause = "not_sent"
            for part in entry.parts:
                if rewrite := rewrites.get(part):
                    cost += rewrite.cost - part.cost
                    if cause not in CHANGES[CHANGES.index(rewrite.cause) :]:  # The gravest wins.
                        cause, detail = rewrite.cause, rewrite.detail
            yield MessageDecision(entry.key, status, cost, cause, detail, entry.cost)
