"""The tokens of each call: as it was sent, fitted afresh at every call, and with a stable cut.

A long transcript takes seconds, so the work is done in steps, between redraws.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whatfits.core.items import ContextOverflowError
from whatfits.lab.shared.picture import evenly_spaced
from whatfits.lab.shared.prices import PRICES
from whatfits.lab.transcript.opened import Opened
from whatfits.transcripts.fitting.counting import REPLY_TOKENS
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.loop import (
    CallSize,
    SentCall,
    SentMessage,
    call_positions,
    request_at,
    size_after,
    stable_call_sizes,
)
from whatfits.transcripts.model import Usage

WAYS = ("uncut", "every_call", "stable")
MOST_WORK = 100_000
"""The most messages to fit in all.

Fitting at every call takes the square of the conversation's length, so past this limit only a
sample of the calls is fitted.
"""
WORK_PER_STEP = 2_500
_FEWEST_SAMPLES = 3

Requests = tuple[list[SentMessage], list[SentMessage]]


class Calls(NamedTuple):
    """One way of sending a run."""

    usages: list[Usage]
    others: Sequence[Usage] = ()
    """The calls outside the conversation, which no way of fitting changes."""
    overflows_at: int | None = None
    """The number of the first call whose required part does not fit."""
    sampled: int | None = None
    """If not all were fitted, how many were. Each of the others is taken to be like its nearest."""


def estimate(size: CallSize) -> Usage:
    """With a warm cache, the unchanged start is read and the rest is written."""
    use = PRICES.terms.bill(size.tokens, PRICES.terms.cacheable(size.unchanged))
    return Usage(use.tokens, cached=use.cached, written=use.written)


def usage_if_sent(call: SentCall, size: CallSize) -> Usage:
    """What the vendor would have counted, had `call` been cut to `size`.

    A cut never gains a cache read that the recorded call did not have.
    """
    recorded = call.usage
    if not recorded:
        return estimate(size) if call.may_cache else Usage(size.tokens)
    if size.tokens == call.tokens and size.unchanged >= call.unchanged:
        return recorded
    # What the vendor counted and we cannot see, such as a log's tools, is taken to come first.
    unseen, scale = max(0, recorded.input - call.tokens), min(1, recorded.input / call.tokens)
    tokens, unchanged = (unseen + round(each * scale) for each in size)
    cached = min(recorded.cached, PRICES.terms.cacheable(unchanged))
    plain = recorded.input - recorded.cached - recorded.written
    written = max(0, tokens - cached - plain) if recorded.written else 0
    for_an_hour = written * recorded.written_for_an_hour // (recorded.written or 1)
    return Usage(tokens, cached=cached, written=written, written_for_an_hour=for_an_hour)


def _may_be_cut(call: SentCall, usable: int) -> bool:
    """Whether the call may be too long, once our count is corrected by the vendor's.

    The correction is largest for the whole conversation, so that one is used for every call.
    """
    return call.tokens + call.fitter.total - call.fitter.counted > usable


class Billing:
    """Works out the three ways of sending a conversation, for one window and one set of pins."""

    def __init__(self, opened: Opened, usable: int, pins: frozenset[int]) -> None:
        self.run, self._usable = opened.run, usable
        self._calls = calls = opened.run.calls
        self._pinned = {n: opened.fitter.transcript.records[n] for n in pins}
        self._as_sent = [CallSize(call.tokens, call.unchanged) for call in calls]
        # A cut changes the call that is too long, and what the next one finds in the cache.
        too_long = {n for n, call in enumerate(calls) if _may_be_cut(call, usable)}
        self._changed = [n for n, call in enumerate(calls) if too_long & {n, call.follows}]
        self._longest = max(len(call.fitter.transcript.records) for call in calls) + 1
        self._stable_sizes: list[CallSize] = []
        self.ways = {"uncut": self._billed(self._as_sent)}
        self.pairs: dict[str, Requests | None] = {}
        """For each way that fits, the request that the chosen call follows, and its own."""
        self.call, self._chosen = 2, 0
        self._stable, self._pairing = self._bill_stable(), self._pair()
        self._every_call = self._bill_every_call()

    @property
    def is_done(self) -> bool:
        return len(self.ways) == len(WAYS) and len(self.pairs) == 2

    @property
    def is_quick(self) -> bool:
        return (len(self._changed) + 5) * self._longest <= WORK_PER_STEP

    @property
    def call_before(self) -> int:
        """The number of the call that the chosen one is compared with."""
        follows = self._calls[min(self.call, len(self._calls)) - 1].follows
        return self.call - 1 if follows is None else follows + 1

    def choose(self, call: int) -> None:
        """Calls count from 1. 0 stands for the first at which the two fits differ."""
        if call != self._chosen:
            self.call, self._chosen = min(call or 2, len(self._calls)), call
            self.pairs, self._pairing = {}, self._pair()

    def advance(self) -> None:
        """Do one step of the work, or all of it if that is quick."""
        done = 0
        for job in (self._stable, self._pairing, self._every_call):
            for work in job:
                if (done := done + work) > WORK_PER_STEP and not self.is_quick:
                    return

    def _billed(self, sizes: list[CallSize]) -> Calls:
        return Calls([*map(usage_if_sent, self._calls, sizes)], self.run.others)

    def _pins(self, fitter: Fitter) -> set[int]:
        """A pin holds in every request that has the same message in the same place."""
        records = fitter.transcript.records
        return {n for n, record in self._pinned.items() if records[n : n + 1] == [record]}

    def _request(self, number: int | None, *, stable: bool) -> list[SentMessage]:
        if number is None or number < 0:
            return []
        fitter, position = self._calls[number].fitter, self._calls[number].position
        return request_at(fitter, position, self._usable, self._pins(fitter), stable=stable)

    def _first_call_that_differs(self) -> int:
        """The first call that is too long, and to which the stable fit only appends."""
        sizes = self._stable_sizes
        changed = self._changed[1:] if sizes else []
        appending = (n for n in changed if sizes[n].unchanged + REPLY_TOKENS == sizes[n - 1].tokens)
        return 1 + next(appending, self._changed[-1] if self._changed else 1)

    def _pair(self) -> Iterator[int]:
        self.call = min(self._chosen or max(2, self._first_call_that_differs()), len(self._calls))
        for way in WAYS[1:]:
            try:
                self.pairs[way] = (
                    self._request(self.call_before - 1, stable=way == "stable"),
                    self._request(self.call - 1, stable=way == "stable"),
                )
            except ContextOverflowError:
                self.pairs[way] = None
            yield 2 * self._longest

    def _bill_stable(self) -> Iterator[int]:
        sizes = [*self._as_sent]
        # Calls that only add to one history are all fitted in a single pass over it.
        passes: dict[Fitter, Iterator[tuple[int, CallSize]]] = {}
        for number in self._changed:
            fitter, position, _, _, follows, *_ = self._calls[number]
            is_same_history = follows is not None and self._calls[follows].fitter is fitter
            try:
                if is_same_history:
                    if fitter not in passes:
                        fitted = stable_call_sizes(fitter, self._usable, self._pins(fitter))
                        passes[fitter] = zip(call_positions(fitter), fitted, strict=False)
                    sizes[number] = next(size for at, size in passes[fitter] if at == position)
                else:
                    previous = self._request(follows, stable=True)
                    sizes[number] = size_after(previous, self._request(number, stable=True))
            # Both ways of fitting require the same messages, so both overflow here.
            except ContextOverflowError:
                self.ways |= dict.fromkeys(WAYS[1:], Calls([], overflows_at=number + 1))
                return
            yield 3 if is_same_history else 2 * position
        self._stable_sizes, self.ways["stable"] = sizes, self._billed(sizes)

    def _bill_every_call(self) -> Iterator[int]:
        if "every_call" in self.ways:
            return
        changed, affordable = self._changed, MOST_WORK // self._longest
        count = len(changed)
        if count > affordable:  # A sampled call takes two fits: its own, and the one before it.
            count = max(_FEWEST_SAMPLES, affordable // 2)
        fitted: list[CallSize] = []
        last: tuple[int | None, list[SentMessage]] = None, []
        for number in (changed[n] for n in evenly_spaced(len(changed), count)):
            call = self._calls[number]
            try:
                if last[0] != call.follows:
                    last = call.follows, self._request(call.follows, stable=False)
                request = self._request(number, stable=False)
            except ContextOverflowError:
                self.ways["every_call"] = Calls([], overflows_at=number + 1)
                return
            fitted.append(size_after(last[1], request))
            last = number, request
            yield call.position
        sizes = [*self._as_sent]
        for n, number in enumerate(changed):
            sizes[number] = fitted[round(n * (len(fitted) - 1) / max(1, len(changed) - 1))]
        sampled = len(fitted) if len(fitted) < len(changed) else None
        self.ways["every_call"] = self._billed(sizes)._replace(sampled=sampled)
