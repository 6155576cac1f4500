"""What lesson.toml says of a figure, in every language."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, permutations
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Among, Choice, Flag, Many, Name, Whole, check_names
from whatfits.lab.shared.kind import WidgetKind

Changes = Mapping[str, Any]
MOST_ORDERS = 5040
"""The number of ways to rank seven items."""


@dataclass(frozen=True)
class FigurePlan:
    kind: WidgetKind[Any]
    scenario: Any
    steps: Mapping[str, Changes]
    """By name. Each may carry `shows`, and the only one may carry `touch` and `range`."""
    first_step: int = 0

    @property
    def opening(self) -> Changes:
        return [*self.steps.values()][self.first_step]

    @property
    def touch(self) -> str:
        return self.opening.get("touch", "") if len(self.steps) == 1 else ""

    @property
    def range(self) -> Sequence[int]:
        return self.opening.get("range", ()) if self.touch else ()

    @property
    def start(self) -> Any:
        return self.kind.vary(self.scenario, self.opening)

    def check(self) -> None:
        for changes in self.steps.values():
            self.kind.vary(self.scenario, changes)
            Among(*self.kind.panels).read(changes.get("shows", []))
        texts = [f"{item.key}.content" for item in getattr(self.start, "items", ())]
        touches = {"", *self.kind.touches, *self.kind.settings, *texts}
        check_names([Name(may_be_blank=True).read(self.touch)], touches)
        if self.range:
            ends = Many(Whole(0, 10**9), 2).read(self.range)
            is_number = isinstance(self.kind.settings.get(self.touch), Whole)
            if not (is_number and len(ends) == 2 and ends[0] < ends[1]):
                raise InputError("not_a_range")
            for end in ends:
                self.kind.vary(self.start, {self.touch: end})

    def with_choices_as_steps(self) -> "FigurePlan":
        """A list or a box becomes a switch, whose states can all be drawn ahead."""
        field = self.kind.settings.get(self.touch)
        if not isinstance(field, Choice | Flag):
            return self
        values: Sequence[object] = field.options if isinstance(field, Choice) else (False, True)
        steps = {f"option.{v}".lower(): {**self.opening, self.touch: v} for v in values}
        return replace(self, steps=steps, first_step=values.index(getattr(self.start, self.touch)))

    def reachable(self) -> Iterator[Any]:
        """The scenarios that a reader can get to, except by typing a text or moving WINDOW."""
        yield from (self.kind.vary(self.scenario, changes) for changes in self.steps.values())
        start = self.start
        if self.range and self.touch != "window":
            numbers = range(self.range[0], self.range[1] + 1)
            yield from (self.kind.vary(start, {self.touch: n}) for n in numbers)
        if self.touch == "priorities":
            for ranks in islice(permutations(range(len(start.items))), MOST_ORDERS):
                items = (replace(i, priority=n) for i, n in zip(start.items, ranks, strict=True))
                yield replace(start, items=tuple(items))
