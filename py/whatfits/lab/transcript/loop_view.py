"""The bill of each way of sending the conversation, and what changed between two calls."""

from collections.abc import Iterator
from itertools import groupby
from os.path import commonprefix
from typing import NamedTuple

from whatfits.core.agents.cache import CacheUse, first_difference
from whatfits.core.agents.cache_presets import CACHE_PRESETS
from whatfits.inputs.errors import excerpt
from whatfits.lab.shared.prices import PRICES, money
from whatfits.lab.transcript.billing import WAYS, Billing, Calls, Requests
from whatfits.lab.transcript.charts import MOST_BARS, evenly_spaced
from whatfits.lab.transcript.settings import Fitting
from whatfits.transcripts.loop import CallSize, size_after

TERMS = CACHE_PRESETS["anthropic-5m"]
_MOST_RANGES = 4
_BEFORE_THE_BREAK, _SHOWN = 24, 110


class Bill(NamedTuple):
    way: str
    calls: Calls
    dollars: float
    cached_percent: int
    bars: list[tuple[int, CacheUse]]
    """By the call's number."""


class Difference(NamedTuple):
    use: CacheUse
    broke_at: str
    """The key of the first message that is not as it was. Empty if the call only appends."""
    was: str
    now: str
    """That message's text around the first change. Empty if it is gone."""
    changes: dict[str, str]
    """The keys, as ranges, of what is dropped, edited and added."""


def _use(size: CallSize) -> CacheUse:
    return TERMS.bill(size.tokens, TERMS.cacheable(size.unchanged))


def _dollars(use: CacheUse, choices: Fitting) -> float:
    plain = use.tokens - use.cached - use.written
    cached = use.cached * choices.cached_price + use.written * choices.written_price
    return (plain * choices.input_price + cached) / 1_000_000


def bill_of(way: str, calls: Calls, choices: Fitting) -> Bill:
    uses = [*map(_use, calls.sizes)]
    cached = sum(use.cached for use in uses) / (sum(use.tokens for use in uses) or 1)
    bars = [(n + 1, uses[n]) for n in evenly_spaced(len(uses), MOST_BARS)]
    dollars = sum(_dollars(use, choices) for use in uses)
    return Bill(way, calls, dollars, round(100 * cached), bars)


def _ranges(keys: list[str]) -> str:
    runs = groupby(enumerate(int(key) for key in keys if key.isdigit()), lambda p: p[1] - p[0])
    spans = [[number for _, number in run] for _, run in runs]
    named = [f"#{span[0]}" if len(span) == 1 else f"#{span[0]}–{span[-1]}" for span in spans]
    return ", ".join(named if len(named) <= _MOST_RANGES else [*named[:2], "…", named[-1]])


def _difference(requests: Requests) -> Difference:
    before, after = ({each.key: each for each in request} for request in requests)
    changes = {
        "dropped": [key for key in before if key not in after],
        "edited": [key for key in after if key in before and before[key] != after[key]],
        "added": [key for key in after if key not in before],
    }
    key = was = now = ""
    if (at := first_difference(*requests)) < len(requests[0]):
        # A message can also come back, where the last call had no room for it.
        key = min((each[at].key for each in requests if at < len(each)), key=int)
        texts = [
            " ".join(" ".join(side[key].texts).split()) if key in side else ""
            for side in (before, after)
        ]
        start = max(0, len(commonprefix(texts)) - _BEFORE_THE_BREAK)  # noqa: RUF071 (not paths)
        was, now = (excerpt("…" * bool(start and text) + text[start:], _SHOWN) for text in texts)
    ranges = {name: _ranges(keys) for name, keys in changes.items() if keys}
    return Difference(_use(size_after(*requests)), key, was, now, ranges)


class LoopView:
    prices, terms, money = PRICES, TERMS, staticmethod(money)

    def __init__(self, billing: Billing, choices: Fitting) -> None:
        self.billing = billing
        self.count = len(billing.ways["uncut"].sizes)
        self.top = max(each.tokens for each in billing.ways["uncut"].sizes)
        billed = {way: bill_of(way, calls, choices) for way, calls in billing.ways.items()}
        self.bills = {way: billed.get(way) for way in WAYS}

    def differences(self) -> Iterator[tuple[str, Difference | None]]:
        for way, requests in self.billing.pairs.items():
            yield way, _difference(requests) if requests else None
