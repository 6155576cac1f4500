"""What tokens cost in money, at one vendor's list price.

Only an ordinary input token has a price in dollars. The cache's prices are multiples of it.
"""

from typing import NamedTuple

from whatfits.core.agents.cache import CacheTerms
from whatfits.core.agents.cache_presets import CACHE_PRESETS


class PriceList(NamedTuple):
    model: str
    plain: float
    """US dollars for a million input tokens."""
    terms: CacheTerms
    checked: str
    source: str

    @property
    def cached(self) -> float:
        """Dollars for a million tokens that are read from the cache."""
        return self.plain * self.terms.read_price

    @property
    def written(self) -> float:
        """Dollars for a million tokens that are written to it."""
        return self.plain * self.terms.write_price


PRICES = PriceList(
    "Claude Opus 4.8",
    plain=5,
    terms=CACHE_PRESETS["anthropic-5m"],
    checked="2026-12-29",
    source="https://platform.claude.com/docs/en/about-claude/pricing",
)


def money(dollars: float) -> str:
    """Small amounts get more decimals, so that they can be compared."""
    if dollars >= 1 or not dollars:
        return f"${dollars:,.2f}"
    return f"${dollars:.3f}".removesuffix("0") if dollars >= 0.01 else f"${dollars:.5f}"


def dollars(tokens: float, calls: int = 1) -> str:
    return money(tokens * calls * PRICES.plain / 1_000_000)
