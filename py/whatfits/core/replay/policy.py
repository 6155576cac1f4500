"""Every choice about context that an application makes for a whole run."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

from whatfits.core.agents.cache import CacheTerms
from whatfits.core.agents.spending import Judge, Mode, rule_on
from whatfits.core.agents.steps import LONGEST_FAILURE
from whatfits.core.counters import Counter, count_by_script
from whatfits.core.history.checkpoint import Checkpoint
from whatfits.core.history.messages import HistoryPolicy
from whatfits.core.items import ContextBudget, ContextItem
from whatfits.core.replay.script import NOTES, ScriptedStep, still_missing
from whatfits.core.text.shorten import start_of
from whatfits.validation import Count, Positive, callable_like, checked

Documents = Literal["preload", "manifest"]
Timestamp = Literal["none", "top", "end"]
ToolOrder = Literal["sorted", "varying"]
DisabledTools = Literal["remove", "mask"]
Resume = Literal["checkpoint", "restart"]

BuildContext = Callable[[list[ContextItem], tuple[str, ...], int], Sequence[ContextItem]]
"""Takes the candidates, the disabled tools and the usable tokens. Returns the prompt, in order."""


def checkpoint_after(goal: str, steps: Sequence[ScriptedStep]) -> Checkpoint:
    def action(step: ScriptedStep) -> str:
        return f"{step.tool}({step.args})" if step.tool else f"{step.role} message"

    def failure(step: ScriptedStep) -> str:
        reason = (step.text.strip().splitlines() or [""])[0]
        return f"{action(step)}: {start_of(reason, LONGEST_FAILURE)}"

    fetched = [key for step in steps if not step.failed for key in step.fetch if key != NOTES]
    return Checkpoint(
        goal,
        facts=tuple(step.note for step in steps if step.note),
        completed=tuple(action(step) for step in steps if not step.failed),
        failed=tuple(failure(step) for step in steps if step.failed),
        missing=still_missing(steps),
        evidence=tuple(dict.fromkeys(fetched)),
    )


@dataclass(frozen=True)
@checked
class Limits:
    """Input tokens that a session, each task and each agent may spend. None: any number."""

    session: Positive | None = None
    task: Positive | None = None
    agent: Positive | None = None
    mode: Mode = "hard"
    already_spent: Count = 0
    """By the session, before this run."""
    approvals: Count = 0
    """How many paused calls the scripted person lets through."""
    judge: Judge = rule_on


@dataclass(frozen=True)
@checked
class Policy:
    """With only a budget, it sends everything on every call."""

    budget: ContextBudget
    _: KW_ONLY
    history: Annotated[HistoryPolicy, callable_like("Compactor()", "history")] | None = None
    """It must keep the latest message last. With None, a run that outgrows the window overflows."""
    documents: Documents = "preload"
    top_k: Count | None = None
    """Of preloaded documents, by relevance to the goal."""
    drop_superseded: bool = False
    scratchpad: bool = False
    """Whether the steps' notes are kept. Without them, a checkpoint has no facts."""
    restate_goal: bool = False
    timestamp: Timestamp = "none"
    tool_order: ToolOrder = "sorted"
    disabled_tools: DisabledTools = "remove"
    """A masked tool stays in the prompt, and the API is told not to call it."""
    cache: CacheTerms | None = None
    isolate: bool = False
    """Whether subtasks go to sub-agents."""
    report_tokens: Positive = 1500
    limits: Limits = Limits()
    max_steps: Positive | None = None
    resume: Resume = "checkpoint"
    make_checkpoint: Callable[[str, Sequence[ScriptedStep]], Checkpoint] = checkpoint_after
    build_context: BuildContext | None = None
    """Your own packer, from (candidates, disabled, usable) to the items to send, in order."""
    counter: Counter = count_by_script
    keep_fetched: bool = False
    """Whether a document stays in the window after the step that fetched it."""
    write_report: Callable[[Sequence[ScriptedStep], int], str] | None = None
    """Your own report, from a sub-agent's steps and `report_tokens`."""
