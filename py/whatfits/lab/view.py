"""What any widget's templates see: its settings, its goals and its messages."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from whatfits.core.selection import Decision
from whatfits.lab.config import WidgetConfig
from whatfits.lab.drawing import Drawing
from whatfits.lab.editor import Draft, Editor, Place
from whatfits.lab.fields import Field, as_typed
from whatfits.lab.kinds import Goal
from whatfits.lab.strings import Strings

# A browser lays out all the text that it is given, so the longest texts are shown in part.
LONGEST_SHOWN = 20_000


class Notice(NamedTuple):
    text: str
    is_problem: bool = False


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
    tab: str
    notice: Notice | None
    goals: list[Goal]
    drawing: Drawing | None
    """Set while what is shown comes from the learner's function."""
    has_drawing: bool

    longest_shown = LONGEST_SHOWN

    @property
    @abstractmethod
    def summary(self) -> str:
        """The picture in a sentence, for a screen reader."""

    @property
    @abstractmethod
    def groups(self) -> Mapping[str, Iterable[str]]:
        """The names of the settings on offer, under each heading."""

    @property
    def folded_settings(self) -> dict[str, list[str]]:
        in_view = {"window", *self.config.settings}
        groups = self.groups.items()
        return {title: [each for each in names if each not in in_view] for title, names in groups}

    @property
    def id(self) -> str:
        return self.config.id

    @property
    def fields(self) -> Mapping[str, Field]:
        return self.editor.kind.settings

    @property
    def is_solved(self) -> bool:
        return bool(self.goals) and all(goal.is_met for goal in self.goals)

    @property
    def is_unfinished(self) -> bool:
        """Whether there is more to draw, once no edit is waiting."""
        return False

    @property
    def announcement(self) -> str:
        """What a screen reader says after an edit."""
        sentences = [self.notice.text] if self.notice else []
        sentences += [self.t.explain(each.error) for each in self.editor.state.drafts.values()]
        sentences.append(self.summary)
        return " ".join([*sentences, *[self.t("goal.solved")] * self.is_solved])

    def drafts(self, row: int | None = None) -> dict[str, Draft]:
        return {at.name: each for at, each in self.editor.state.drafts.items() if at.row == row}

    def setting(self, name: str) -> Control:
        return self._control(Place(name), self.editor.state.scenario)

    def when_blank(self, name: str) -> object:
        """What an empty number field stands for."""
        return self.t("settings.blank")

    def goal(self, goal: Goal) -> str:
        subject = self.t(f"field.{goal.subject}") if goal.name == "unchanged" else goal.subject
        if goal.name == "near_end" and isinstance(subject, int):
            subject = self.amount(subject)
        return self.t(f"goal.{goal.name}", subject=subject)

    def amount(self, size: int) -> str:
        return self.t("unit.tokens", n=size)

    def why(self, decision: Decision) -> str:
        values = {"cost": decision.cost, "left": decision.left, "detail": decision.detail}
        if decision.cause == "not_cleared":
            values["detail"] = self.t.messages.get(f"option.{decision.detail}", decision.detail)
        return self.t(f"why.{decision.cause}", **values)

    def _control(self, place: Place, owner: object) -> Control:
        control_id = element_id(self.id, place.row, place.name)
        is_locked = self.config.locks(*place)
        if draft := self.editor.state.drafts.get(place):
            value, problem = draft.value, self.t.explain(draft.error)
        else:
            value, problem = as_typed(getattr(owner, place.name)), ""
        return Control(control_id, place.name, value, problem, is_locked)
