"""Put a cost on each message, and correct the total by the vendor's own counts."""

from collections.abc import Iterator
from math import ceil, floor

from whatfits.core.counters import Counter
from whatfits.transcripts.fitting.key_facts import has_marks
from whatfits.transcripts.model import Entry, Transcript

# From OpenAI's cookbook.
NAME_TOKENS = 1
REPLY_TOKENS = 3

UNSEEN_REASONING = 800
"""The guess for one turn's reasoning, where the request does not show how long it is."""
# Encrypted thinking grows with the thinking. These are fitted to recordings of three vendors.
_EMPTY_SEAL, _CHARACTERS_A_SEALED_TOKEN = 200, 4.5
_MOST_SCALE, _MOST_UNSEEN = 2.5, 4_000
_WEIGHT_OF_ESTIMATE = 500


def _turns(messages: list[Entry]) -> Iterator[list[Entry]]:
    """Each response of the model. Some formats spread one over several messages."""
    turn: list[Entry] = []
    for entry in messages:
        if entry.starts_a_turn and turn:
            yield turn
            turn = []
        if entry.role == "assistant":
            turn.append(entry)
    if turn:
        yield turn


def _add_hidden_reasoning(turn: list[Entry], transcript: Transcript) -> int:
    """Add what the turn's sealed thinking costs beyond its visible text, and return that."""
    sealed = [(entry, part, length) for entry in turn for part, length in entry.sealed]
    if not sealed:
        return 0
    entry, first, _ = sealed[0]
    parts = [part for each in turn for part in each.parts]
    visible = sum(part.cost for part in parts if part.kind == "thinking")
    usage = turn[0].usage
    if usage and usage.output:
        entry.has_uncounted = bool(entry.images) and entry.has_uncounted
    if usage and usage.reasoning is not None:
        hidden = usage.reasoning - visible
    elif usage and usage.output:
        hidden = usage.output - sum(part.cost for part in parts)
    else:
        length = sum(max(0, length - _EMPTY_SEAL) for _, _, length in sealed)
        hidden = max(0, ceil(length / _CHARACTERS_A_SEALED_TOKEN) - visible)
        is_opaque = first in entry.signed and not visible and not length
        if transcript.traits.hides_reasoning or (is_opaque and transcript.traits.is_named):
            first.guess = max(0, UNSEEN_REASONING - visible - hidden)
            hidden += first.guess
    hidden = max(0, hidden)
    first.cost += hidden
    entry.cost += hidden
    return hidden


def _forget_reasoning(turn: list[Entry], hidden: int) -> None:
    entry = next(each for each in turn if each.sealed)
    part = entry.sealed[0][0]
    entry.cost, part.cost, part.guess = entry.cost - hidden, part.cost - hidden, 0


def price(transcript: Transcript, count: Counter) -> dict[Entry, int]:
    """Set the cost of each part and each message.

    Returns the vendor's count of each call, by the first message of its response, where that count
    can be compared with ours.
    """
    labels, framing = {"": 0}, transcript.rules.framing
    for entry in transcript.entries:
        if entry.role == "aside":
            continue
        cost = framing * (1 + len(entry.calls)) + (NAME_TOKENS if entry.is_named else 0)
        for label in entry.labels:
            if label not in labels:
                labels[label] = count(label)
            cost += labels[label]
        for part in entry.parts:
            part.cost = part.hidden_cost + (count(part.text) if part.text else 0)
            cost += part.cost
        entry.cost = cost

    messages = transcript.messages
    if not any(entry.sealed or entry.usage for entry in messages):
        return {}
    asked_at = [e.index or 0 for e in messages if e.role == "user"]
    # Once a history holds our own marks, it is no longer what the vendor counted.
    edited = (e.index or 0 for e in messages if any(has_marks(part.text) for part in e.parts))
    edited_at = next(edited, len(messages))
    recorded, forgotten = {}, 0
    for turn in _turns(messages):
        start = turn[0].index or 0
        while asked_at and asked_at[0] < start:
            del asked_at[0]
            forgotten = 0
        # A tool that the vendor runs makes several passes, and the usage adds them all up.
        ran_a_tool = any(p.kind == "other" for e in turn if not e.strays for p in e.parts)
        if turn[0].usage and start <= edited_at and not ran_a_tool:
            recorded[turn[0]] = turn[0].usage.input - forgotten
        hidden = _add_hidden_reasoning(turn, transcript)
        if hidden and asked_at and transcript.traits.forgets_reasoning:
            _forget_reasoning(turn, hidden)
            forgotten += hidden
    return recorded


class Calibration:
    """Predicts the vendor's count from ours: it is `scale` times ours, plus `unseen`.

    The scale is learnt from how both counts grow between calls, and stands for the tokenizer. What
    is left over is in the request but not in the history, such as tools. Neither ever lowers our
    own count, since a count that is too low ends a run.
    """

    def __init__(self, transcript: Transcript) -> None:
        self.scale, self.unseen = 1.0, 0
        self._counts_unseen = not transcript.is_log
        self._sees_fields = bool(transcript.header) and transcript.usage is None
        self._last = 0, 0
        self._our_growth = self._their_growth = _WEIGHT_OF_ESTIMATE
        self._was_cut_elsewhere = False

    def predict(self, ours: int) -> int:
        return ceil(ours * self.scale) + self.unseen

    @property
    def doubtful(self) -> int:
        """Where a request shows its own fields, what is unseen may be an earlier call's prompt."""
        return floor(self.unseen / self.scale) if self._sees_fields else 0

    def room(self, usable: int) -> int:
        """The largest count of ours whose prediction is within `usable`."""
        room = floor((usable - self.unseen) / self.scale)
        return room - 1 if self.predict(room) > usable else room

    def learn(self, ours: int, theirs: int) -> None:
        our_step, their_step = ours - self._last[0], theirs - self._last[1]
        self._last = ours, theirs
        if 0 < our_step / 2 <= their_step <= our_step * _MOST_SCALE:
            self._our_growth += our_step
            self._their_growth += their_step
            self.scale = max(1, self._their_growth / self._our_growth)
        elif our_step > 0 and their_step < our_step / 2 - 50:
            self._was_cut_elsewhere = True
        # A far larger count is of a history that has since been summarised.
        if self._counts_unseen and theirs <= ours * _MOST_SCALE + _MOST_UNSEEN:
            least = self.unseen if self._was_cut_elsewhere else 0
            self.unseen = max(least, theirs - ceil(ours * self.scale))
