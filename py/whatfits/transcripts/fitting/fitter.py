"""Count one conversation once, then fit it to any number of budgets."""

from collections import deque
from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import replace
from itertools import chain
from typing import cast

from whatfits.core.counters import Counter
from whatfits.core.items import ContextOverflowError, Decision, Status
from whatfits.inputs.errors import excerpt
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.rounds import Standing, decide_standing, group_messages
from whatfits.transcripts.fitting.squeezing import Terms, squeeze
from whatfits.transcripts.fitting.stable import stable_calls
from whatfits.transcripts.model import Entry, Transcript
from whatfits.transcripts.results import CHANGES, MessageDecision

# From OpenAI's cookbook.
NAME_TOKENS = 1
REPLY_TOKENS = 3


def _price(entries: list[Entry], count: Counter, framing: int) -> None:
    labels = {"": 0}
    for entry in entries:
        if entry.role == "aside":
            continue
        cost = framing * (1 + len(entry.calls)) + NAME_TOKENS * entry.is_named
        for label in entry.labels:
            if label not in labels:
                labels[label] = count(label)
            cost += labels[label]
        for part in entry.parts:
            part.cost = part.hidden_cost + (count(part.text) if part.text else 0)
            cost += part.cost
        entry.cost = cost


def used_tokens(decisions: list[MessageDecision]) -> int:
    return REPLY_TOKENS + sum(each.cost for each in decisions if each.status != "dropped")


class Fitter:
    def __init__(self, transcript: Transcript, count: Counter) -> None:
        self.count = count
        _price(transcript.entries, count, transcript.rules.framing)
        self._take(transcript)

    def _take(self, transcript: Transcript) -> None:
        self.transcript, self.entries = transcript, transcript.entries
        self.total = REPLY_TOKENS + sum([entry.cost for entry in self.entries])
        self.groups, faults = group_messages(transcript)
        self.faults = sorted(transcript.faults + faults, key=lambda f: f.values.get("index", -1))

    def before(self, index: int) -> "Fitter":
        """The conversation as it was before that message."""
        earlier = copy(self)
        earlier._take(replace(self.transcript, messages=self.transcript.messages[:index]))
        return earlier

    def terms(self, usable: int, pins: Collection[int]) -> Terms:
        return Terms(usable - REPLY_TOKENS, pins, self.transcript.rules.drops_stale_thinking)

    def fit(
        self, usable: int, pins: Collection[int] = (), *, stable: bool = False
    ) -> tuple[Draft, list[MessageDecision]]:
        for index in pins:
            if type(index) is not int or not 0 <= index < len(self.transcript.records):
                raise TranscriptError("no_such_message", index=excerpt(repr(index)))
        standing = decide_standing(self.transcript, self.groups, pins)
        draft, terms = Draft(self.count), self.terms(usable, pins)
        shortfall = 0
        if self.total > usable and stable:
            # Instructions that overflow would make each call of the replay a cut of them all.
            instructions = (entry for entry in standing.required if entry.role == "system")
            calls = stable_calls(draft, self.transcript, self.groups, terms)
            if draft.total(instructions) > usable or deque(calls, maxlen=1)[0].shortfall:
                return self.fit(usable, pins)  # A single cut says how much must stay.
        elif self.total > usable:
            shortfall = squeeze(draft, standing, terms)
        if standing.relaxed and (shortfall or (stable and self.total > usable)):
            standing = standing.relaxed()
        if shortfall:
            draft.drop(chain(*standing.rounds), "no_room")
            decisions = cast(tuple[Decision, ...], tuple(self._decisions(draft, standing)))
            raise ContextOverflowError(usable + shortfall, usable, decisions)
        return draft, list(self._decisions(draft, standing))

    def _decisions(self, draft: Draft, standing: Standing) -> Iterator[MessageDecision]:
        rewrites, dropped = draft.rewrites, draft.dropped
        for entry in self.entries:
            status: Status = "kept"
            cost, cause, detail = entry.cost, "fits", ""
            if entry in dropped:
                yield MessageDecision(entry.key, "dropped", cost, dropped[entry], detail, cost)
                continue
            if entry in standing.required:
                status, cause = "required", standing.required[entry]
            elif entry in standing.held:
                status, (cause, detail) = "required", standing.held[entry]
            elif entry.role == "aside":
                cause = "not_sent"
            for part in entry.parts:
                if rewrite := rewrites.get(part):
                    cost += rewrite.cost - part.cost
                    if cause not in CHANGES[CHANGES.index(rewrite.cause) :]:  # The gravest.
                        cause, detail = rewrite.cause, rewrite.detail
            yield MessageDecision(entry.key, status, cost, cause, detail, entry.cost)
