"""What a packer hands back: the chosen items, and a decision about every candidate."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from whatfits.core.items import ContextBudget, ContextItem

Status = Literal["required", "kept", "dropped"]

REASONS: Mapping[str, str] = {
    "required": "required, so costed first",
    "fits": "fits, {left} left",
    "too_big": "needs {cost}, only {left} left",
    "after_cutoff": "ranked below {detail}, where selection stopped",
    "no_room": "the required items leave no room",
    "rendered_over": "fits by itself, but the joined prompt counts over the budget",
}


def status_of(cause: str) -> Status:
    return "required" if cause == "required" else "kept" if cause == "fits" else "dropped"


@dataclass(frozen=True, slots=True)
class Decision:
    """What happened to one candidate. People read `reason`; programs compare `cause`."""

    key: str
    status: Status
    cost: int
    cause: str
    left: int = 0
    """The room that remained once this optional item had been decided."""
    detail: str = ""
    """What else the cause involves, such as another item's key."""

    @property
    def reason(self) -> str:
        return REASONS[self.cause].format(cost=self.cost, left=self.left, detail=self.detail)


@dataclass(frozen=True, slots=True)
class Selection:
    items: tuple[ContextItem, ...]
    """In selection order: the required ones as they came, then the chosen ones, best first."""
    prompt_items: tuple[ContextItem, ...]
    """The same items, in the order in which the model will read them."""
    decisions: tuple[Decision, ...]
    """One for each candidate, in input order."""
    used_tokens: int
    budget: ContextBudget

    @property
    def omitted_keys(self) -> tuple[str, ...]:
        return tuple(each.key for each in self.decisions if each.status == "dropped")


class ContextOverflowError(Exception):
    """The required items alone do not fit, so there is no honest prompt to send."""

    def __init__(
        self, required_tokens: int, usable_tokens: int, decisions: tuple[Decision, ...] = ()
    ) -> None:
        # Passing the arguments on lets the error be pickled, as worker pools need.
        super().__init__(required_tokens, usable_tokens, decisions)
        self.required_tokens = required_tokens
        self.usable_tokens = usable_tokens
        self.decisions = decisions

    @property
    def shortfall(self) -> int:
        return self.required_tokens - self.usable_tokens

    def __str__(self) -> str:
        return (
            f"the required items need {self.required_tokens} tokens but only "
            f"{self.usable_tokens} are usable: {self.shortfall} short"
        )
