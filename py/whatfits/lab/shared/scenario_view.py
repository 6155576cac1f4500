"""What the templates of a lesson's widget see besides: tabs, goals and the learner's function."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from whatfits.core.items import Decision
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
    def is_solved(self) -> bool:
        return bool(self.goals) and all(goal.is_met for goal in self.goals)

    def when_blank(self, name: str) -> object:
        """What an empty number field stands for."""
        return self.t("settings.blank")

    def goal(self, goal: Goal) -> str:
        subject = self.t(f"field.{goal.subject}") if goal.name == "unchanged" else goal.subject
        if goal.name == "near_end" and isinstance(subject, int):
            subject = self.amount(subject)
        return self.t(f"goal.{goal.name}", subject=subject)

    def why(self, decision: Decision) -> str:
        values = {"cost": decision.cost, "left": decision.left, "detail": decision.detail}
        if decision.cause == "not_cleared":
            values["detail"] = self.t.messages.get(f"option.{decision.detail}", decision.detail)
        return self.t(f"why.{decision.cause}", **values)

    @property
    def announcement(self) -> str:
        return " ".join([super().announcement, *[self.t("goal.solved")] * self.is_solved])
