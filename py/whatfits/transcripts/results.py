"""What `fit_transcript` hands back."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from whatfits.core.items import ContextBudget, Status
from whatfits.transcripts.model import TranscriptFinding
from whatfits.wording import MESSAGE_REASONS, fill

CHANGES = ("thinking", "image", "duplicate", "shortened", "thinned", "carries", "cut", "user_cut")


class MessageDecision(NamedTuple):
    """What happened to one message. It has all that a `Decision` has, and is quicker to make."""

    key: str
    """The message's position, from 0, or the name of a field such as `tools`."""
    status: Status
    cost: int
    cause: str
    detail: str
    original_cost: int

    @property
    def left(self) -> int:
        """Always 0, as for an item that a rule drops: messages do not compete one by one."""
        return 0

    @property
    def outcome(self) -> Literal["unchanged", "shortened", "dropped"]:
        if self.status == "dropped":
            return "dropped"
        return "shortened" if self.cause in CHANGES else "unchanged"

    @property
    def reason(self) -> str:
        values = {"before": self.original_cost, "cost": self.cost, "detail": self.detail}
        return fill(MESSAGE_REASONS[self.cause].text, values)


@dataclass(frozen=True, slots=True)
class FittedTranscript:
    data: Any
    """In the shape that came in. Whatever did not change is shared with the input."""
    used_tokens: int
    """The sum of the decisions' costs, corrected by the vendor's counts if the history has them."""
    original_tokens: int
    decisions: tuple[MessageDecision, ...]
    """One for each counted field of the request, then one for each message."""
    warnings: tuple[TranscriptFinding, ...]
    """Why a vendor may refuse the request, or count it higher."""
    format: str
    budget: ContextBudget
