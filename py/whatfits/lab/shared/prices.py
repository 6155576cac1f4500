"""What tokens cost in money, at one vendor's list price."""

from typing import NamedTuple


class PriceList(NamedTuple):
    """In US dollars for a million input tokens."""

    model: str
    plain: float
    written: float
    cached: float
    checked: str
    source: str


PRICES = PriceList(
    "Claude Opus 4.8",
    plain=5,
    written=6.25,
    cached=0.5,
    checked="2026-12-29",
    source="https://platform.claude.com/docs/en/about-claude/pricing",
)


def money(dollars: float) -> str:
    decimals = 2 if dollars >= 1 or not dollars else 3 if dollars >= 0.01 else 5
    return f"${dollars:,.{decimals}f}".removesuffix("0" * (decimals == 3))


def dollars(tokens: float, calls: int = 1) -> str:
    return money(tokens * calls * PRICES.plain / 1_000_000)
