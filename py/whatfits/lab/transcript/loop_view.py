"""The bill of each way of sending the conversation, and what changed between two calls."""

import math
from collections.abc import Iterator
from itertools import groupby
from os.path import commonprefix
from typing import NamedTuple

from whatfits.core.agents.cache import first_difference
from whatfits.core.agents.cache_presets import CACHE_PRESETS
from whatfits.inputs.errors import excerpt
from whatfits.lab.shared.picture import evenly_spaced
from whatfits.lab.shared.prices import PRICES
from whatfits.lab.transcript.billing import WAYS, Billing, Calls, Requests, usage_if_sent
from whatfits.lab.transcript.scenario import Fitting
from whatfits.transcripts.loop import SentCall, size_after
from whatfits.transcripts.model import Usage

_HOUR_PRICE = CACHE_PRESETS["anthropic-1h"].write_price
_MOST_RANGES = 4
_BEFORE_THE_BREAK, _SHOWN = 24, 110


class Bill(NamedTuple):
    way: str
    calls: Calls
    dollars: float
    cached_percent: int
    bars: list[tuple[int, Usage]]
    """By the call's number."""


class Difference(NamedTuple):
    use: Usage
    is_too_short: bool
    """Whether nothing is read because the unchanged start is under the cache's minimum."""
    broke_at: str
    """The key of the first message that is not as it was. Empty if the call only appends."""
    was: str
    now: str
    """That message's text around the first change. Empty if it is gone."""
    changes: dict[str, str]
    """The keys, as ranges, of what is dropped, edited and added."""


def _dollars(usage: Usage, choices: Fitting) -> float:
    plain = usage.input - usage.cached - usage.written
    written = usage.written - usage.written_for_an_hour
    cost = plain + usage.cached * choices.read_price + written * choices.write_price
    cost += usage.written_for_an_hour * _HOUR_PRICE
    return cost * choices.input_price / 1_000_000


def bill_of(way: str, calls: Calls, choices: Fitting) -> Bill:
    usages = [*calls.usages, *calls.others]
    cached = sum(each.cached for each in usages) / (sum(each.input for each in usages) or 1)
    bars = [(n + 1, usages[n]) for n in evenly_spaced(len(calls.usages))]
    # `sum` rounds differently from Python 3.12 on, and the build must draw what the browser does.
    dollars = math.fsum(_dollars(each, choices) for each in usages)
    return Bill(way, calls, dollars, round(100 * cached), bars)


def _ranges(keys: list[str]) -> str:
    runs = groupby(enumerate(int(key) for key in keys if key.isdigit()), lambda p: p[1] - p[0])
    spans = [[number for _, number in run] for _, run in runs]
    named = [f"#{span[0]}" if len(span) == 1 else f"#{span[0]}–{span[-1]}" for span in spans]
    return ", ".join(named if len(named) <= _MOST_RANGES else [*named[:2], "…", named[-1]])


def _difference(call: SentCall, requests: Requests) -> Difference:
    before, after = ({each.key: each for each in request} for request in requests)
    changes = {
        "dropped": [key for key in before if key not in after],
        "edited": [key for key in after if key in before and before[key].texts != after[key].texts],
        "added": [key for key in after if key not in before],
    }
    key = was = now = ""
    at = first_difference(*([(each.key, each.texts) for each in side] for side in requests))
    if at < len(requests[0]):
        # A message can also come back, where the last call had no room for it.
        keys = [each[at].key for each in requests if at < len(each)]
        key = min(keys, key=lambda key: int(key) if key.isdigit() else -1)
        texts = [
            " ".join(" ".join(side[key].texts).split()) if key in side else ""
            for side in (before, after)
        ]
        start = max(0, len(commonprefix(texts)) - _BEFORE_THE_BREAK)  # noqa: RUF071 (not paths)
        if start:
            texts = [f"…{text[start:]}" if text else "" for text in texts]
        was, now = (excerpt(text, _SHOWN) for text in texts)
    ranges = {name: _ranges(keys) for name, keys in changes.items() if keys}
    size = size_after(*requests)
    use = usage_if_sent(call, size)
    is_too_short = not use.cached and not PRICES.terms.cacheable(size.unchanged)
    return Difference(use, is_too_short, key, was, now, ranges)


class LoopView:
    hour_price = _HOUR_PRICE

    def __init__(self, billing: Billing, choices: Fitting) -> None:
        self.billing, self.run = billing, billing.run
        self.count = len(self.run.calls) + len(self.run.others)
        self.counted = sum(bool(call.usage) for call in self.run.calls) + len(self.run.others)
        """How many of the calls have the vendor's own count."""
        as_sent = billing.ways["uncut"]
        self.top = max(each.input for each in as_sent.usages)
        self.has_hour_writes = any(
            u.written_for_an_hour for u in (*as_sent.usages, *as_sent.others)
        )
        too_long = (n for n, each in enumerate(as_sent.usages, 1) if each.input > choices.usable)
        self.first_too_long = next(too_long, None)
        # The limit is in our count. It is not drawn over bars of the vendor's counts, which differ.
        self.line = 0 if self.counted or choices.usable >= self.top else choices.usable
        self.is_uncached = not all(call.usage or call.may_cache for call in self.run.calls)
        billed = {way: bill_of(way, calls, choices) for way, calls in billing.ways.items()}
        self.bills = {way: billed.get(way) for way in WAYS}

    @property
    def source(self) -> str:
        """What the bill as it was sent is taken from."""
        if self.counted:
            return "counts" if self.counted == self.count else "some_counts"
        return "requests" if self.run.is_recording else "turns"

    def is_estimate(self, bill: Bill) -> bool:
        return self.counted < self.count or bill.calls.usages != self.billing.ways["uncut"].usages

    def differences(self) -> Iterator[tuple[str, Difference | None]]:
        call = self.run.calls[self.billing.call - 1]
        for way, requests in self.billing.pairs.items():
            yield way, _difference(call, requests) if requests else None
