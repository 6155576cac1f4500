"""Count one conversation once, then fit it to any number of budgets."""

from collections.abc import Collection, Iterator
from typing import cast

from whatfits.core.counters import Counter
from whatfits.core.items import ContextOverflowError, Decision, Status
from whatfits.transcripts.fitting.cutting import cut_to_fit, least_cost
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.history import fit_history
from whatfits.transcripts.fitting.rounds import Standing, decide_standing, group_messages
from whatfits.transcripts.model import (
    Entry,
    Part,
    PartKind,
    Transcript,
    TranscriptFinding,
    rewritable,
)
from whatfits.transcripts.results import CHANGES, MessageDecision

# From OpenAI's cookbook. A call is framed like a message.
MESSAGE_TOKENS = 3
NAME_TOKENS = 1
REPLY_TOKENS = 3

HISTORY_SHARE = 1 / 2
"""When the latest round has to be cut anyway, older rounds may keep this much of the room."""
_ORDER_OF_CUTTING: tuple[tuple[PartKind, ...], ...] = (("result", "reply"), ("call",))


def _price(entries: list[Entry], count: Counter) -> None:
    labels = {"": 0}
    for entry in entries:
        if entry.role == "aside":
            continue
        cost = MESSAGE_TOKENS * (1 + len(entry.calls)) + NAME_TOKENS * entry.is_named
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
        self.transcript = transcript
        self.count = count
        self.entries = transcript.entries
        _price(self.entries, count)
        self.total = REPLY_TOKENS + sum(entry.cost for entry in self.entries)
        self.groups, faults = group_messages(transcript)
        self.faults = sorted(transcript.faults + faults, key=lambda each: each.values["index"])

    def fit(self, usable: int, pins: Collection[int] = ()) -> tuple[Draft, list[MessageDecision]]:
        standing = decide_standing(self.transcript, self.groups, pins)
        draft = Draft(self.count)
        if self.total > usable:
            self._degrade(draft, standing, usable, pins)
        return draft, list(self._decisions(draft, standing))

    def _degrade(
        self, draft: Draft, standing: Standing, usable: int, pins: Collection[int]
    ) -> None:
        staying = [*standing.required, *standing.held]
        room = usable - REPLY_TOKENS - sum(entry.cost for entry in staying)
        if room >= 0:
            fit_history(draft, standing.rounds, staying, room)
            return

        # A turn that holds signed thinking must be sent back whole.
        open_to_cuts = [e for e in staying if not e.is_signed and e.index not in pins]
        least: dict[Part, int] = {}
        for kinds in _ORDER_OF_CUTTING:
            if room < 0:
                more = {part: least_cost(draft, part) for part in rewritable(open_to_cuts, *kinds)}
                room += sum(part.cost - cost for part, cost in more.items())
                least |= more
        if room < 0:
            cut_to_fit(draft, least, sum(least.values()))
            draft.dropped.update(entry for each in standing.rounds for entry in each)
            decisions = tuple(self._decisions(draft, standing, dropped_as="no_room"))
            raise ContextOverflowError(usable - room, usable, cast(tuple[Decision, ...], decisions))
        uncut = [entry for entry in staying if least.keys().isdisjoint(entry.parts)]
        fit_history(draft, standing.rounds, uncut, int(room * HISTORY_SHARE))
        history = (
            entry for each in standing.rounds for entry in each if entry not in draft.dropped
        )
        cut_to_fit(draft, least, sum(least.values()) + room - draft.total(history))

    def _decisions(
        self, draft: Draft, standing: Standing, dropped_as: str = "oldest"
    ) -> Iterator[MessageDecision]:
        for entry in self.entries:
            status: Status = "kept"
            cost, cause, detail = entry.cost, "fits", ""
            if entry in draft.dropped:
                yield MessageDecision(entry.key, "dropped", cost, dropped_as, detail, cost)
                continue
            if entry in standing.required:
                status, cause = "required", standing.required[entry]
            elif entry in standing.held:
                status, (cause, detail) = "required", standing.held[entry]
            elif entry.role == "aside":
                cause = "not_sent"
            for part in entry.parts:
                if rewrite := draft.rewrites.get(part):
                    cost += rewrite.cost - part.cost
                    if cause not in CHANGES[CHANGES.index(rewrite.cause) :]:  # The gravest.
                        cause, detail = rewrite.cause, rewrite.detail
            yield MessageDecision(entry.key, status, cost, cause, detail, entry.cost)

    def warnings(self, draft: Draft) -> list[TranscriptFinding]:
        found, has_changed = [*self.faults], False
        if not any(entry.is_signed or entry.has_uncounted for entry in self.entries):
            return found
        for entry in self.transcript.messages:
            if entry in draft.dropped:
                has_changed = True
                continue
            if entry.is_signed and has_changed:
                found.append(TranscriptFinding("thinking_invalidated", {"index": entry.index}))
            if entry.has_uncounted:
                found.append(TranscriptFinding("uncounted", {"index": entry.index}))
            has_changed = has_changed or not draft.rewrites.keys().isdisjoint(entry.parts)
        return found
