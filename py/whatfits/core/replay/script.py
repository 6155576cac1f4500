"""A run written out in advance: what the agent does, what it sees, and what each call must know.

No model decides anything. The agent takes the next step even when its window has lost what a real
model would need, and the replay records that loss.
"""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from whatfits.core.agents.tools import Tool, Toolbox
from whatfits.core.counters import Counter, count_by_script
from whatfits.core.history.messages import Message
from whatfits.core.text.shorten import most_that_fit
from whatfits.validation import (
    Positive,
    Texts,
    check_count,
    checked,
    each,
    one_of,
    such_that,
)

NOTES = "notes"
"""The name by which a step fetches the scratchpad."""
ROLES = ("tool", "user", "assistant")

_Names = Annotated[
    Texts, such_that(lambda texts: all(map(str.strip, texts)), "must not hold an empty text")
]
_Seconds = Annotated[
    float, such_that(lambda time: 0 <= time < math.inf, "must be finite and 0 or more, not {}")
]
_FILLER = " (filler that stands in for the rest of this text)"


def padded(text: str, tokens: int, counter: Counter = count_by_script) -> str:
    """`text`, and then filler up to `tokens`. It spares a script from long logs."""
    check_count("tokens", tokens)
    filler = _FILLER * (tokens // 5 + 1)  # No counter gives the phrase fewer than five tokens.

    def with_filler(length: int) -> str:
        return f"{text}\n{filler[:length]}" if length else text

    return with_filler(most_that_fit(len(filler), lambda n: counter(with_filler(n)), tokens))


@dataclass(frozen=True)
@checked
class ScriptedStep:
    """Something happens, `text` enters the history, and the model is called to read it."""

    text: str
    tool: str = ""
    args: str = ""
    _: KW_ONLY
    role: Annotated[str, one_of(ROLES)] = "tool"
    needs: _Names = ()
    """Facts that this step's call must see."""
    traps: _Names = ()
    failed: bool = False
    seconds: _Seconds = 10
    fetch: _Names = ()
    """The documents that it asks for. "notes" is the scratchpad."""
    note: str = ""
    """What the agent writes down afterwards, if it has a scratchpad."""
    missing: _Names | None = None
    """What is still unknown afterwards. None: the same as before."""
    disables: _Names = ()
    """Tools that may not be used from here on."""
    subtask: str = ""
    """A brief. Steps in a row that have the same one can go to a sub-agent."""

    def message(self, number: int) -> Message:
        return Message(
            f"step {number}",
            self.role,
            self.text,
            step=number,
            tool=self.tool,
            args=self.args,
            failed=self.failed,
        )


def still_missing(steps: Sequence[ScriptedStep]) -> tuple[str, ...]:
    return next((step.missing for step in reversed(steps) if step.missing is not None), ())


@dataclass(frozen=True)
@checked
class Document:
    key: str
    about: str
    """Its line in the manifest."""
    text: str
    supersedes: str = ""


@dataclass(frozen=True)
@checked
class Script:
    spec: str
    goal: str
    steps: Annotated[Sequence[ScriptedStep], each(ScriptedStep)]
    _: KW_ONLY
    name: str = "task"
    tools: Annotated[Sequence[Tool], each(Tool)] = ()
    documents: Annotated[Sequence[Document], each(Document)] = ()
    interrupt_after: Positive | None = None
    """The process dies after this step, once. From the last step on, the run is over first."""

    def __post_init__(self) -> None:
        if not self.steps:
            raise ValueError("a script needs at least one step")
        keys, tools = {NOTES}, set(Toolbox(self.tools))
        for document in self.documents:
            if document.key in keys:
                raise ValueError(f"the key {document.key!r} is already taken")
            keys.add(document.key)
        for number, step in enumerate(self.steps, start=1):
            for key in sorted(set(step.fetch) - keys):
                raise ValueError(f"step {number} fetches {key!r}, and there is no such document")
            for name in sorted(set(step.disables) - tools):
                raise ValueError(f"step {number} disables {name!r}, and there is no such tool")
