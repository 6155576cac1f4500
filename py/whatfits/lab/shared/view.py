"""What any widget's templates see: its settings and its messages."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from whatfits.inputs.fields import Field, as_typed
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.editor import Editor, Place, Refusal
from whatfits.lab.shared.strings import Strings

# A browser lays out all the text that it is given, so the longest texts are shown in part.
LONGEST_SHOWN = 20_000


class Notice(NamedTuple):
    text: str
    is_problem: bool = False
    action: str = ""
    """What a button beside it offers."""


class Control(NamedTuple):
    id: str
    name: str
    value: object
    problem: str
    is_locked: bool


def element_id(widget_id: str, *path: str | int | None) -> str:
    """`element_id("w", 3, "key")` is the key field of row 3."""
    return "-".join(str(each) for each in (widget_id, *path) if each is not None)


@dataclass
class View(ABC):
    config: WidgetConfig
    t: Strings
    editor: Editor[Any]
    notice: Notice | None

    longest_shown = LONGEST_SHOWN

    @property
    @abstractmethod
    def summary(self) -> str:
        """The picture in a sentence, for a screen reader."""

    @property
    def id(self) -> str:
        return self.config.id

    @property
    def fields(self) -> Mapping[str, Field]:
        return self.editor.settings

    @property
    def is_unfinished(self) -> bool:
        """Whether there is more to draw, once no edit is waiting."""
        return False

    @property
    def announcement(self) -> str:
        """What a screen reader says after an edit."""
        sentences = [self.notice.text] if self.notice else []
        sentences += [self.t.explain(each.error) for each in self.editor.state.refusals.values()]
        return " ".join([*sentences, self.summary])

    def refusals(self, row: int | None = None) -> dict[str, Refusal]:
        return {at.name: each for at, each in self.editor.state.refusals.items() if at.row == row}

    def setting(self, name: str) -> Control:
        return self._control(Place(name), self.editor.state.scenario)

    def amount(self, size: int) -> str:
        return self.t("unit.tokens", n=size)

    def _control(self, place: Place, owner: object) -> Control:
        control_id = element_id(self.id, place.row, place.name)
        is_locked = self.config.locks(*place)
        if refusal := self.editor.state.refusals.get(place):
            value, problem = refusal.value, self.t.explain(refusal.error)
        else:
            value, problem = as_typed(getattr(owner, place.name)), ""
        return Control(control_id, place.name, value, problem, is_locked)
