"""What goes into the packer, items and a budget, and what comes out: a selection, or an overflow.

`@checked` refuses a value that does not suit its annotation, so no later code has to ask.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

from whatfits.validation import Amount, Count, NonEmpty, Positive, Sortable, checked, one_of
from whatfits.wording import reason_for

SENSITIVITIES = ("public", "internal", "secret")
Sensitivity = Annotated[str, one_of(SENSITIVITIES)]
Status = Literal["required", "kept", "dropped"]


@dataclass(frozen=True, slots=True)
@checked
class ContextItem:
    """One piece of text that could go into the prompt.

    `priority` decides whether it is chosen, and the higher one wins. `kind` and `provenance`
    say what it is and where it came from. A `required` item does not compete at all.
    The keyword-only fields do nothing until the builder is given a rule that reads them.
    """

    key: NonEmpty
    content: str
    kind: str
    priority: Sortable
    required: bool = False
    provenance: str = "application"
    _: KW_ONLY
    created_at: Sortable = 0
    ttl: Amount | None = None
    """How long it stays true after `created_at`, in the same unit. None: it does not expire."""
    supersedes: str = ""
    """The key of an older item that this one replaces."""
    sensitivity: Sensitivity = "public"
    tool: str = ""
    """The tool that it documents or gives an example of."""
    steps: tuple[str, ...] = ()
    """The kinds of step that it is for. Empty: all of them."""


@dataclass(frozen=True, slots=True)
@checked
class ContextBudget:
    """A window, and the part of it that is set aside for the model's answer."""

    max_input_tokens: Positive
    reserved_output_tokens: Count = 0

    def __post_init__(self) -> None:
        window, reserve = self.max_input_tokens, self.reserved_output_tokens
        if reserve >= window:
            raise ValueError(f"a reserve of {reserve} leaves nothing of a window of {window}")

    @property
    def usable_input_tokens(self) -> int:
        return self.max_input_tokens - self.reserved_output_tokens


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
        return reason_for(self.cause, self.cost, self.left, self.detail)


@dataclass(frozen=True, slots=True)
class Selection:
    """The chosen items, and a decision about every candidate."""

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
