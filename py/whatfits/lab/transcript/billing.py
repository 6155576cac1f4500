"""The conversation's calls, sent in three ways. A long one is worked out between redraws."""

from collections.abc import Iterator
from typing import NamedTuple

from whatfits.core.items import ContextOverflowError
from whatfits.lab.transcript.charts import evenly_spaced
from whatfits.lab.transcript.opened import Opened
from whatfits.transcripts.fitting.fitter import REPLY_TOKENS
from whatfits.transcripts.loop import (
    CallSize,
    SentMessage,
    request_at,
    size_after,
    stable_call_sizes,
)

WAYS = ("uncut", "every_call", "stable")
# Work is counted in messages fitted.
MOST_WORK = 100_000
"""Fitting at every call takes the square of the length, so beyond this, calls are sampled."""
STEP = 2_500
_FEWEST_SAMPLES = 3

Requests = tuple[list[SentMessage], list[SentMessage]]


class Calls(NamedTuple):
    sizes: list[CallSize]
    overflows_at: int | None = None
    """The number of the first call whose required part does not fit."""
    sampled: int | None = None
    """If not all were fitted, how many were. Each of the others is taken to be like its nearest."""


class Billing:
    """For one window and one set of pins."""

    def __init__(self, opened: Opened, usable: int, pins: frozenset[int]) -> None:
        self._opened, self._usable, self._pins = opened, usable, pins
        self._over = [n for n, call in enumerate(opened.calls) if call.tokens > usable]
        self.ways = {"uncut": Calls(opened.calls)}
        self.pairs: dict[str, Requests | None] = {}
        """For each way that fits, the chosen call's request and the one before it."""
        self.call, self._chosen = 2, 0
        self._stable, self._pairing = self._bill_stable(), self._pair()
        self._every_call = self._bill_every_call()

    @property
    def is_done(self) -> bool:
        return len(self.ways) == len(WAYS) and len(self.pairs) == 2

    @property
    def is_quick(self) -> bool:
        return (len(self._over) + 5) * len(self._opened.fitter.entries) <= STEP

    def choose(self, call: int) -> None:
        """Calls count from 1. 0 stands for the first at which the two fits part."""
        if call != self._chosen:
            self.call, self._chosen = min(call or 2, len(self._opened.calls)), call
            self.pairs, self._pairing = {}, self._pair()

    def advance(self) -> None:
        done = 0
        for job in (self._stable, self._pairing, self._every_call):
            for work in job:
                if (done := done + work) > STEP and not self.is_quick:
                    return

    def _request(self, number: int, *, stable: bool) -> list[SentMessage]:
        if number < 0:
            return []
        fitter, position = self._opened.fitter, self._opened.positions[number]
        return request_at(fitter, position, self._usable, self._pins, stable=stable)

    def _first_telling_call(self) -> int:
        """It is too long, and the stable fit only appends to the call before."""
        sizes = self.ways["stable"].sizes
        over = self._over[1:] if sizes else []
        appending = (n for n in over if sizes[n].unchanged + REPLY_TOKENS == sizes[n - 1].tokens)
        return 1 + next(appending, self._over[-1] if self._over else 1)

    def _pair(self) -> Iterator[int]:
        self.call = min(self._chosen or max(2, self._first_telling_call()), len(self._opened.calls))
        for way in WAYS[1:]:
            try:
                before, after = (
                    self._request(self.call - n, stable=way == "stable") for n in (2, 1)
                )
                self.pairs[way] = before, after
            except ContextOverflowError:
                self.pairs[way] = None
            yield 2 * len(self._opened.fitter.entries)

    def _bill_stable(self) -> Iterator[int]:
        sizes: list[CallSize] = []
        try:
            for size in stable_call_sizes(self._opened.fitter, self._usable, self._pins):
                sizes.append(size)
                yield 3
        except ContextOverflowError:  # What is required is the same either way.
            self.ways |= dict.fromkeys(WAYS[1:], Calls([], overflows_at=len(sizes) + 1))
            return
        self.ways["stable"] = Calls(sizes)

    def _bill_every_call(self) -> Iterator[int]:
        if "every_call" in self.ways:
            return
        over, positions = self._over, self._opened.positions
        affordable = MOST_WORK // (len(self._opened.fitter.entries) or 1)
        count = len(over) if len(over) <= affordable else max(_FEWEST_SAMPLES, affordable // 2)
        fitted: list[CallSize] = []
        last: tuple[int, list[SentMessage]] = -1, []
        for number in (over[n] for n in evenly_spaced(len(over), count)):
            try:
                previous = (
                    last[1] if last[0] == number - 1 else self._request(number - 1, stable=False)
                )
                last = number, self._request(number, stable=False)
            except ContextOverflowError:
                self.ways["every_call"] = Calls([], overflows_at=number + 1)
                return
            fitted.append(size_after(previous, last[1]))
            yield positions[number]
        sizes = [*self._opened.calls]
        for n, number in enumerate(over):
            sizes[number] = fitted[round(n * (len(fitted) - 1) / max(1, len(over) - 1))]
        self.ways["every_call"] = Calls(
            sizes, sampled=len(fitted) if len(fitted) < len(over) else None
        )
