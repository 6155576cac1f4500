"""A model of a prompt cache: the longest unchanged prefix is read, and the rest is written.

It shows the best case. A real cache can also miss because a request reached another machine, or
because its breakpoints were put in the wrong places.
"""

import math
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import count
from os.path import commonprefix

from whatfits.core.counters import Counter, count_by_script
from whatfits.validation import check_count, check_type


@dataclass(frozen=True)
class CacheTerms:
    """Prices are multiples of the price of an ordinary input token."""

    min_prefix: int = 1024
    granularity: int = 1
    """A prefix is cached in steps of this many tokens."""
    ttl: float = 300
    """Seconds that a prefix is kept. A hit starts them again."""
    write_price: float = 1.25
    read_price: float = 0.1
    _: KW_ONLY
    whole_parts: bool = True
    """Whether a part that has changed anywhere is lost whole, or only from the change on."""
    tools_first: bool = False
    """Whether the vendor puts the tools before the system prompt."""
    checked: str = ""
    """The day on which these terms were compared with `source`."""
    source: str = ""

    def __post_init__(self) -> None:
        check_count("min_prefix", self.min_prefix)
        check_count("granularity", self.granularity, least=1)
        for name in ("ttl", "write_price", "read_price"):
            check_type(name, value := getattr(self, name), int, float)
            if not value >= 0:
                raise ValueError(f"{name} must be 0 or more, not {value}")
            if value == math.inf and name != "ttl":
                raise ValueError(f"{name} must be finite")

    def has_expired(self, idle: float) -> bool:
        # Rounded, because a clock that adds up fractions of a second drifts.
        return round(idle, 6) >= self.ttl

    def cacheable(self, tokens: int) -> int:
        """How much of a prefix of this size can be cached."""
        if tokens < self.min_prefix:
            return 0
        return tokens - (tokens - self.min_prefix) % self.granularity

    def bill(self, tokens: int, cached: int) -> "CacheUse":
        written = max(0, self.cacheable(tokens) - cached)
        plain = tokens - cached - written
        cost = cached * self.read_price + written * self.write_price + plain
        return CacheUse(tokens, cached, written, cost)


@dataclass(frozen=True, slots=True)
class CacheUse:
    tokens: int
    cached: int
    written: int
    cost: float
    """In ordinary input tokens. Multiply by your model's price for money."""


def first_difference(previous: Sequence[object], current: Sequence[object]) -> int:
    """The position of the first part that differs. If one only adds to the other, where it ends."""
    pairs = enumerate(zip(previous, current, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(previous), len(current)))


class PromptCache:
    """Each stored prefix has a number, and the empty one is 0.

    The tables are flat: freeing a long chain of nested objects can overflow a browser's stack.
    """

    def __init__(self, terms: CacheTerms | None = None, counter: Counter = count_by_script) -> None:
        check_type("terms", terms, CacheTerms, type(None))
        self.terms = terms or CacheTerms()
        self._counter = counter
        self._now = -math.inf
        self._numbers = count(1)
        # For a prefix: each part that has followed it, and the longer prefix that this made.
        self._longer: dict[int, dict[str, int]] = {}
        # For a prefix and its next part, with the least recently used first.
        self._used_at: OrderedDict[tuple[int, str], float] = OrderedDict()

    def send(self, parts: Sequence[str], now: float = 0) -> CacheUse:
        """Bill one call, whose prompt is `parts` in order, at the time `now` in seconds."""
        if isinstance(parts, str) or not isinstance(parts, Sequence):
            raise TypeError("send takes the prompt as a list of parts, such as its messages")
        if not all(isinstance(part, str) for part in parts):
            raise TypeError("each part must be str: pass a message's content, not the message")
        self._move_to(now)
        sizes = [self._counter(part) for part in parts]
        if not self.terms.cacheable(sum(sizes)):
            return self.terms.bill(sum(sizes), 0)

        prefix = matched = 0
        for part, size in zip(parts, sizes, strict=True):
            known = self._longer.setdefault(prefix, {})
            if part in known:
                matched += size
            else:
                if known and not self.terms.whole_parts:
                    matched += min(size, max(self._shared(part, other) for other in known))
                known[part] = next(self._numbers)
            self._used_at[prefix, part] = now
            self._used_at.move_to_end((prefix, part))
            prefix = known[part]
        return self.terms.bill(sum(sizes), self.terms.cacheable(matched))

    def _shared(self, part: str, other: str) -> int:
        same = commonprefix([part, other])  # noqa: RUF071 (text, not paths)
        return self._counter(same) if same else 0

    def _move_to(self, now: float) -> None:
        """Set the clock, and forget what has expired."""
        check_type("now", now, int, float)
        if not math.isfinite(now):
            raise ValueError(f"now must be a finite number of seconds, not {now}")
        if now < self._now:
            raise ValueError(f"time went backwards, from {self._now} to {now}")
        self._now = now
        while self._used_at and self.terms.has_expired(now - next(iter(self._used_at.values()))):
            (prefix, part), _ = self._used_at.popitem(last=False)
            del self._longer[prefix][part]
            if not self._longer[prefix]:
                del self._longer[prefix]
