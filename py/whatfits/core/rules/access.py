"""Rules about what a call may see at all, however useful it would be.

Unlike the pruning rules, these do not pass over a required item: the builder raises ValueError.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whatfits.core.items import SENSITIVITIES, ContextItem, Sensitivity
from whatfits.core.rules.verdicts import Room, Verdict
from whatfits.validation import checked


@dataclass(frozen=True)
@checked
class Clearance:
    """Drop what is more sensitive than `level`: "public", "internal" or "secret"."""

    level: Sensitivity

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        for item in items:
            if SENSITIVITIES.index(item.sensitivity) > SENSITIVITIES.index(self.level):
                yield Verdict(item.key, "not_cleared", item.sensitivity)


@dataclass(frozen=True)
class ForStep:
    """Drop what is meant for other kinds of step."""

    step_kind: str

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        for item in items:
            if item.steps and self.step_kind not in item.steps:
                yield Verdict(item.key, "other_step", self.step_kind)


@dataclass(frozen=True)
@checked
class WithoutTools:
    """Drop these tools' docs, and their examples too: a model imitates a call that it is shown."""

    names: tuple[str, ...]

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        for item in items:
            if item.tool and item.tool in self.names:
                yield Verdict(item.key, "tool_disabled", item.tool)
