"""Each kind of step gets its own small context, built afresh from the program's state."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from whatfits.core.agents.tools import Toolbox
from whatfits.core.builder import ContextBuilder
from whatfits.core.items import ContextBudget, ContextItem, Selection, Sensitivity
from whatfits.core.render import to_messages
from whatfits.core.rules.access import Clearance, ForStep, WithoutTools
from whatfits.core.rules.order import in_order
from whatfits.core.rules.verdicts import Rule
from whatfits.validation import checked

LONGEST_FAILURE = 200
RECENT_FAILURES = 5
"""This many rank above most items. Older ones get the room that is left."""


@dataclass(frozen=True)
@checked
class Step:
    """What one kind of step is told, and what it may see."""

    instructions: str
    budget: ContextBudget
    tools: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    """The names in `AgentState.facts` that it needs. The rest, such as a retry count, stay out."""
    clearance: Sensitivity = "public"


@dataclass
class AgentState:
    """Everything that the program knows. No single call sees all of it."""

    goal: str
    steps: Mapping[str, Step]
    toolbox: Toolbox = field(default_factory=Toolbox)
    facts: dict[str, object] = field(default_factory=dict)
    items: list[ContextItem] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    builder: ContextBuilder = field(default_factory=ContextBuilder)

    def record_failure(self, source: str, error: object) -> None:
        """Remember a failed attempt as one line. Shown the invalid object, a model repeats it."""
        # Some errors, such as TimeoutError(), have a name and no message.
        lines = str(error).strip().splitlines() or [repr(error)]
        self.failures.append(f"{source}: {lines[0].strip()}"[:LONGEST_FAILURE])


def state_line(facts: Mapping[str, object]) -> str:
    """`job_id=17 region=eu`. Odd values are quoted, so that none can pose as another fact."""

    def written(value: object) -> str:
        text = str(value)
        return text if re.fullmatch(r"[\w.:/@+-]+", text) else json.dumps(text, ensure_ascii=False)

    return " ".join(f"{name}={written(value)}" for name, value in facts.items())


def select_for_step(state: AgentState, step_kind: str) -> Selection:
    """The selection behind `build_context`, with its decisions."""
    if step_kind not in state.steps:
        raise ValueError(f"there is no step {step_kind!r}; the steps are {list(state.steps)}")
    step, toolbox = state.steps[step_kind], state.toolbox

    items = [ContextItem("step:instructions", step.instructions, "instructions", 100, True)]
    for name in sorted(set(step.tools)):
        items += toolbox[name].items(required=name in toolbox.enabled)
    items.append(ContextItem("step:goal", state.goal, "request", 100, True, "user"))
    if facts := {name: state.facts[name] for name in step.facts if name in state.facts}:
        items.append(ContextItem("step:state", state_line(facts), "state", 100, True))
    for item in state.items:
        # An item is required only by the steps that it is for.
        is_for_others = item.steps and step_kind not in item.steps
        items.append(replace(item, required=False) if is_for_others else item)
    for n, line in enumerate(state.failures, start=1):
        is_recent = len(state.failures) - n < RECENT_FAILURES
        priority = (90 if is_recent else -1) + n / len(state.failures)  # The later, the higher.
        # It may quote a tool or a model, so it has no authority. As an "observation" it would be
        # compacted by Degrade, or taken for the newest one.
        items.append(ContextItem(f"step:failure:{n}", line, "state", priority, False, "tool"))

    access: list[Rule] = [
        ForStep(step_kind),
        WithoutTools(toolbox.disabled),
        Clearance(step.clearance),
    ]
    builder = replace(state.builder, rules=in_order(access, then=state.builder.rules))
    return builder.build(items, step.budget)


def build_context(state: AgentState, step_kind: str) -> list[dict[str, str]]:
    """The chat messages for one step. Raises ContextOverflowError rather than cut the task."""
    return to_messages(select_for_step(state, step_kind).prompt_items)
