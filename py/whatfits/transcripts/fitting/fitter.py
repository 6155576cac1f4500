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
from whatfits.transcripts.model import Entry, Transcript, TranscriptFinding
from whatfits.transcripts.results import CHANGES, MessageDecision

# From OpenAI's cookbook.
NAME_TOKENS = 1
REPLY_TOKENS = 3
TOLERATED_ERROR = 0.25
"""Of the vendor's own count, where a recording has that."""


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
        if self.total <= usable:
            shortfall = 0
        elif not stable or draft.total(e for e in standing.required if e.role == "system") > usable:
            shortfall = squeeze(draft, standing, terms)
        else:
            (last,) = deque(stable_calls(draft, self.transcript, self.groups, terms), maxlen=1)
            if last.shortfall:  # What must stay is the same, so a single cut says how much it is.
                return self.fit(usable, pins)
            shortfall, standing = 0, standing.relaxed() if standing.relaxed else standing
        if shortfall:
            standing = standing.relaxed() if standing.relaxed else standing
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

    def against_the_vendor(self) -> tuple[int, int] | None:
        """Our count and the vendor's, of the last request for which it is recorded."""
        if self.transcript.recorded:
            return self.total, self.transcript.recorded
        ours = self.total
        for entry in reversed(self.transcript.messages):
            ours -= entry.cost
            if entry.recorded and entry.starts_a_turn:
                return ours, entry.recorded
        return None

    def warnings(self, draft: Draft) -> list[TranscriptFinding]:
        found = [*self.faults]
        if (counts := self.against_the_vendor()) and abs(
            counts[0] / counts[1] - 1
        ) > TOLERATED_ERROR:
            found.append(
                TranscriptFinding("vendor_count", {"cost": counts[0], "tokens": counts[1]})
            )
        if not any(entry.signed or entry.has_uncounted or entry.strays for entry in self.entries):
            return found
        has_changed, is_remedied = False, self.transcript.rules.drops_stale_thinking
        for entry in self.entries:
            place = {"index": entry.key if entry.index is None else entry.index}
            for name in dict.fromkeys(entry.strays):
                code, where = (
                    ("unknown_field", {}) if entry.index is None else ("unknown_text", place)
                )
                found.append(TranscriptFinding(code, {**where, "name": excerpt(name)}))
            if entry in draft.dropped:
                has_changed = True
                continue
            is_signed = any(part not in draft.rewrites for part in entry.signed)
            if is_signed and has_changed and not is_remedied:
                found.append(TranscriptFinding("thinking_invalidated", place))
            if entry.has_uncounted:
                code, where = ("tool_prompt", {}) if entry.role == "tools" else ("uncounted", place)
                found.append(TranscriptFinding(code, where))
            has_changed = has_changed or not draft.rewrites.keys().isdisjoint(entry.parts)
        return found
