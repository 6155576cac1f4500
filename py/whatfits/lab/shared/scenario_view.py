"""What the templates of a lesson's widget see besides: tabs, goals and the learner's function."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from whatfits.core.items import Decision
from whatfits.lab.answers.asking import MOST_READ
from whatfits.lab.answers.known import KnownAnswers
from whatfits.lab.answers.panel import Panel
from whatfits.lab.answers.question import QUESTION_FIELDS
from whatfits.lab.shared.controls import InView
from whatfits.lab.shared.drawing import Drawing
from whatfits.lab.shared.kind import Goal
from whatfits.lab.shared.view import View


@dataclass
class ScenarioView(View):
    tab: str
    goals: list[Goal]
    drawing: Drawing | None
    """Set while what is shown comes from the learner's function."""
    has_drawing: bool
    in_view: InView
    idea: str
    """The name of the picture that goes with the window, if any does."""
    panel: Panel | None
    answers: KnownAnswers

    most_read = MOST_READ

    @property
    @abstractmethod
    def groups(self) -> Mapping[str, Iterable[str]]:
        """The names of the settings on offer, under each heading."""

    @property
    def folded_settings(self) -> dict[str, list[str]]:
        left_out = {"window", *self.config.settings}
        asks = self.config.is_playground or self.in_view.is_opened
        left_out |= set(() if asks else QUESTION_FIELDS)
        groups = self.groups.items()
        return {title: [each for each in names if each not in left_out] for title, names in groups}

    @property
    def always(self) -> object:
        """A part's input that is equal to no earlier one."""
        return object()

    @property
    def is_changed(self) -> bool:
        """After a reload there is nothing to undo, and Reset must still be offered."""
        return self.editor.can_undo or self.editor.state.scenario is not self.editor.start

    def name(self, key: str) -> str:
        return self.config.names.get(key, key)

    def chance(self, probability: float) -> str:
        """Nothing is rounded to impossible or to certain."""
        percent = round(100 * probability)
        return {0: "<1%", 100: ">99%"}.get(percent, f"{percent}%")

    @property
    def said(self) -> list[str]:
        """The model's answer, once it is whole."""
        found = self.panel and self.panel.found
        if not (self.panel and found and found.answer and found.is_whole) or found.is_busy:
            return []
        text = self.panel.opening + (found.answer.text or "")
        return [self.t(f"answer.said.{found.source}", text=text)]

    @property
    def is_solved(self) -> bool:
        return bool(self.goals) and all(goal.is_met for goal in self.goals)

    def when_blank(self, name: str) -> object:
        """What an empty number field stands for."""
        return self.t("settings.blank")

    def goal(self, goal: Goal) -> str:
        subject = self.t(f"field.{goal.subject}") if goal.name == "unchanged" else goal.subject
        if goal.name in ("kept", "dropped", "last", "trims"):
            subject = self.name(str(subject))
        if goal.name in ("near_start", "near_end", "retrieved") and isinstance(subject, int):
            subject = self.amount(subject)
        return self.t(f"goal.{goal.name}", subject=subject)

    def why(self, decision: Decision) -> str:
        values = {
            "cost": decision.cost,
            "left": decision.left,
            "detail": self.name(decision.detail),
        }
        if decision.cause == "not_cleared":
            values["detail"] = self.t.messages.get(f"option.{decision.detail}", decision.detail)
        return self.t(f"why.{decision.cause}", **values)

    @property
    def announcement(self) -> str:
        solved = [self.t("goal.solved")] * self.is_solved
        return " ".join([super().announcement, *solved, *self.said])
