"""What a replay hands back: every call's window and bill, and why the run stopped."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from whatfits.core.agents.spending import Ruling
from whatfits.core.history.checkpoint import Checkpoint
from whatfits.core.items import ContextItem, Decision

MAIN = "main"
StopReason = Literal["finished", "overflow", "step_limit", "refused", "awaiting_approval"]
"""In "overflow", the required items or a `build_context`'s do not fit. The last two are a spend
budget's: a hard one would be passed, or a call is paused and no approval is left."""


@dataclass(frozen=True, slots=True)
class Loss:
    """A fact that a call needed and did not have."""

    fact: str
    needed_at: int
    lost_at: int
    """The step at which it was removed. If nothing removed it, `needed_at`."""
    cause: str
    """The cause of the Decision that removed it, or one that docs/agents.md lists."""
    key: str = ""
    """The item that held it."""


@dataclass(frozen=True, slots=True)
class Call:
    step: int
    agent: str
    at: float
    """Seconds on the session's clock."""
    items: tuple[ContextItem, ...]
    """The window, in prompt order."""
    candidates: tuple[ContextItem, ...]
    """With those that were removed from the history for this call."""
    decisions: tuple[Decision, ...]
    """One for each candidate."""
    tokens: int
    cached: int = 0
    cost: float = 0
    """In ordinary input tokens."""
    needs: tuple[str, ...] = ()
    lost: tuple[Loss, ...] = ()
    traps: tuple[str, ...] = ()
    """The misleading facts that are in the window."""
    events: tuple[str, ...] = ()
    """What happened at this call.

    summarised, cleared, oldest: what the history policy did. summary_failed: it changed nothing.
    recalling, recalled: an extra call asks for a cleared result, and the next one has it.
    reported: the parent reads a sub-agent's report.
    resumed, restarted: a new process starts, with a checkpoint or without.
    expired: the agent's last prompt was cached, and a whole `ttl` has passed.
    """
    broke_at: int | None = None
    """Where in `items` it differs from this agent's last call. None if it only adds to that."""
    ruling: Ruling | None = None
    observation: str = ""
    disabled: tuple[str, ...] = ()
    removed_earlier: int = 0
    """How many of the history's messages were gone before this call."""

    @property
    def cached_share(self) -> float:
        return self.cached / (self.tokens or 1)


@dataclass(frozen=True)
class Run:
    calls: tuple[Call, ...]
    stop_reason: StopReason
    unsent: Call | None = None
    """The call that overflowed, was refused or waits for approval. It is not billed."""
    checkpoint: Checkpoint | None = None
    """The last one saved: at an interruption, or when the run stopped early."""
    was_interrupted: bool = False
    steps_skipped: int = 0
    """Thanks to a checkpoint."""

    @cached_property
    def tokens(self) -> int:
        return sum(call.tokens for call in self.calls)

    @cached_property
    def cached(self) -> int:
        return sum(call.cached for call in self.calls)

    @property
    def cached_share(self) -> float:
        return self.cached / (self.tokens or 1)

    @cached_property
    def cost(self) -> float:
        return sum(call.cost for call in self.calls)

    @cached_property
    def peak(self) -> int:
        """The largest call of the main agent."""
        return max((call.tokens for call in self.calls if call.agent == MAIN), default=0)

    @cached_property
    def lost(self) -> tuple[Loss, ...]:
        """Each lost fact once, at the first call that missed it."""
        first: dict[str, Loss] = {}
        for loss in (loss for call in self.calls for loss in call.lost):
            first.setdefault(loss.fact, loss)
        return tuple(first.values())
