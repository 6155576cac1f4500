"""Budgets for what is spent over many calls, as opposed to what fits in one.

A call is charged to several at once: say its agent's, its task's and the session's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from whatfits.validation import Count, Positive, check_choice, check_count, check_type, checked

Mode = Literal["hard", "soft", "approval"]
Action = Literal["allow", "warn", "pause", "refuse"]
"""From the mildest to the strictest."""

WARN_ABOVE = 0.8
BACKPRESSURE = ((0.95, 1500), (0.9, 750), (0.85, 300), (0.8, 50))
"""From this share of a budget on, wait this many milliseconds before each call."""

_OVER_THE_LIMIT: dict[Mode, Action] = {"hard": "refuse", "soft": "warn", "approval": "pause"}


@dataclass
@checked
class SpendBudget:
    name: str
    limit: Positive
    mode: Mode = "hard"
    used: Count = 0


@dataclass(frozen=True, slots=True)
class Ruling:
    action: Action
    budget: str = ""
    """The name of the budget that decided."""
    share: float = 0
    """How much of that budget is used, with this call."""
    delay_ms: int = 0
    """How long the caller should wait first. Nothing here sleeps."""

    def __post_init__(self) -> None:
        check_choice("action", self.action, get_args(Action))

    @property
    def may_proceed(self) -> bool:
        return self.action in ("allow", "warn")


Judge = Callable[[int, Sequence[SpendBudget]], Ruling]


def backpressure_ms(share: float) -> int:
    check_type("share", share, int, float)
    if not share >= 0:
        raise ValueError(f"share must be 0 or more, not {share}")
    # Rounded, because 0.7 + 0.1 falls just short of 0.8.
    return next((delay for least, delay in BACKPRESSURE if round(share, 12) >= least), 0)


def _check_call(tokens: int, budgets: Sequence[SpendBudget]) -> None:
    check_count("tokens", tokens)
    # An iterator would be spent by the ruling, and then nothing would be charged.
    check_type("budgets", budgets, list, tuple)
    for budget in budgets:
        check_type("each budget", budget, SpendBudget)
    if len(set(map(id, budgets))) < len(budgets):
        raise ValueError("a budget is listed twice, so it would be charged twice")


def rule_on(tokens: int, budgets: Sequence[SpendBudget]) -> Ruling:
    """What a call of this size should do. The strictest budget decides, and nothing is charged."""
    _check_call(tokens, budgets)
    rulings = [Ruling("allow")]
    for budget in budgets:
        share = (budget.used + tokens) / budget.limit
        within: Action = "warn" if share > WARN_ABOVE else "allow"
        rulings.append(
            Ruling(_OVER_THE_LIMIT[budget.mode] if share > 1 else within, budget.name, share)
        )
    strictest = max(rulings, key=lambda each: (get_args(Action).index(each.action), each.share))
    return replace(strictest, delay_ms=backpressure_ms(max(each.share for each in rulings)))


def spend(
    tokens: int,
    budgets: Sequence[SpendBudget],
    approve: Callable[[Ruling], bool] | None = None,
    *,
    judge: Judge = rule_on,
) -> Ruling:
    """Call this before the model. It charges every budget, or none if the call may not proceed.

    `approve` asks a person about a pause. A yes lets this one call through, with a warning.
    """
    _check_call(tokens, budgets)
    check_type("what judge returns", ruling := judge(tokens, budgets), Ruling)
    if ruling.action == "pause" and approve:
        # A typed "no" is true in Python, and must not pass for a yes.
        check_type("what approve returns", is_approved := approve(ruling), bool)
        if is_approved:
            ruling = replace(ruling, action="warn")
    if ruling.may_proceed:
        for budget in budgets:
            budget.used += tokens
    return ruling
