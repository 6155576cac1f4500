"""What any widget's templates see. A view reads its state, and changes none of it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Generic, NamedTuple

from whatfits.core.items import Decision
from whatfits.inputs.fields import Field, as_typed
from whatfits.lab.answers.asking import MOST_READ
from whatfits.lab.answers.known import Panel
from whatfits.lab.answers.question import QUESTION_FIELDS
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.editor import Refusal
from whatfits.lab.shared.kind import Goal, S
from whatfits.lab.shared.messages import Reply
from whatfits.lab.shared.settings import by_group
from whatfits.lab.shared.state import WidgetState
from whatfits.lab.shared.strings import Strings

# A browser lays out all the text that it is given, so the longest texts are shown in part.
LONGEST_SHOWN = 20_000


def element_id(widget_id: str, *path: str | int | None) -> str:
    """`element_id("w", 3, "key")` is the key field of row 3."""
    return "-".join(str(each) for each in (widget_id, *path) if each is not None)


class Control(NamedTuple):
    id: str
    name: str
    field: Field
    value: object
    problem: str
    is_locked: bool


class Form(NamedTuple):
    """What widget/controls.html sees of the settings, or with a `row` of one item's fields."""

    config: WidgetConfig
    t: Strings
    fields: Mapping[str, Field]
    values: object
    """It has an attribute for each field."""
    refusals: Mapping[str, Refusal]
    row: int | None = None
    blanks: Mapping[str, object] = {}
    """What an empty number field stands for."""
    choices: Mapping[str, Sequence[str]] = {}
    """What a field offers, where that depends on the scenario."""

    def control(self, name: str) -> Control:
        if refusal := self.refusals.get(name):
            value, problem = refusal.value, self.t.explain(refusal.error)
        else:
            value, problem = as_typed(getattr(self.values, name)), ""
        id = element_id(self.config.id, self.row, name)
        is_locked = self.config.locks(name, self.row)
        return Control(id, name, self.fields[name], value, problem, is_locked)


class SettingsView(NamedTuple):
    """All that the settings under WINDOW are rendered from. See `Parts.of`."""

    form: Form
    in_plain_view: list[str]
    folded: dict[str, list[str]]
    """The other settings, under their headings."""


class View(ABC, Generic[S]):
    longest_shown, most_read = LONGEST_SHOWN, MOST_READ
    panel: Panel | None = None
    """The model's answer, where the scenario has a question."""

    def __init__(self, state: WidgetState[S], outcome: object) -> None:
        self.state, self.config, self.t, self.id = state, state.config, state.t, state.config.id
        self.scenario, self.editor, self.answers = state.scenario, state.editor, state.answers
        self.in_view, self.tab, self.picture_name = state.in_view, state.tab, state.picture_name
        self.figure = figure = state.config.figure
        self.touch = figure.touch if figure else ""
        self.notice, self.slider_end = state.notice, state.slider_end
        if figure and figure.touch == "window" and figure.range:
            self.slider_end = max(figure.range[1], vars(self.scenario)["window"])
        self.drawing = state.drawing
        """It is None unless what is shown comes from the learner's function."""
        self.has_drawing = state.drawing is not None
        self.goals = state.goals(outcome)
        self.is_lean = state.is_lean
        self.may_change = state.challenge.may_change if state.challenge and self.is_lean else ()
        """The only controls to show besides WINDOW, while the widget is lean."""
        self.is_solved = bool(self.goals) and all(goal.is_met for goal in self.goals)

    @property
    @abstractmethod
    def summary(self) -> str:
        """The picture in a sentence, for a screen reader."""

    @property
    def spoken(self) -> list[str]:
        """What a screen reader is told of a figure. It leaves out what the figure does not show."""
        return [self.summary]

    @property
    def is_unfinished(self) -> bool:
        """Whether there is more to draw, once no edit is waiting."""
        return False

    def reply(self) -> Reply:
        """What the page is told, besides the HTML."""
        return {
            "announce": self._announcement(),
            "again": self.is_unfinished,
            "solved": self.is_solved,
            "model": self.answers.request,
        }

    def _announcement(self) -> str:
        sentences = [self.notice.text] if self.notice else []
        sentences += [self.t.explain(each.error) for each in self.editor.current.refusals.values()]
        sentences += self.spoken if self.figure else [self.summary]
        if self.is_solved:
            sentences.append(self.t("goal.solved"))
        shows_answer = not self.figure or "answer" in self.in_view
        if shows_answer and self.panel and (found := self.panel.found).answer:
            text = self.panel.opening + (found.answer.text or "")
            if found.is_whole and not found.is_busy:
                sentences.append(self.t(f"answer.said.{found.source}", text=text))
        return " ".join(sentences)

    # The settings

    @property
    def slider_start(self) -> int:
        if self.figure and self.touch == "window" and self.figure.range:
            return int(min(self.figure.range[0], vars(self.scenario)["window"]))
        return 1

    @property
    def hidden_settings(self) -> Collection[str]:
        """The settings that the scenario has no use for at present."""
        return ()

    @property
    def blanks(self) -> Mapping[str, object]:
        return {}

    @property
    def choices(self) -> Mapping[str, Sequence[str]]:
        return {}

    def refusals(self, row: int | None = None) -> dict[str, Refusal]:
        refusals = self.editor.current.refusals
        return {place.name: each for place, each in refusals.items() if place.row == row}

    @cached_property
    def form(self) -> Form:
        form = Form(self.config, self.t, self.editor.settings, self.scenario, self.refusals())
        return form._replace(blanks=self.blanks, choices=self.choices)

    def setting(self, name: str) -> Control:
        return self.form.control(name)

    @property
    def settings(self) -> SettingsView:
        # WINDOW and the items are left out, so that editing them does not render the settings
        # again.
        values = SimpleNamespace(**vars(self.scenario) | {"window": None, "items": None})
        form, hidden = self.form._replace(values=values), self.hidden_settings
        if self.is_lean:
            allowed = [name for name in self.may_change if name in form.fields and name != "window"]
            return SettingsView(form, allowed, {})
        shown = [*self.config.settings]
        left_out = {"window", *shown, *hidden}
        if not self.config.is_playground:
            left_out.update(QUESTION_FIELDS)
        kind: type = type(self.scenario)
        groups = by_group(kind).items()
        folded = {title: [n for n in names if n not in left_out] for title, names in groups}
        return SettingsView(form, shown, folded)

    # Words

    def name(self, key: str) -> str:
        return self.config.names.get(key, key)

    def amount(self, size: int) -> str:
        return self.t("unit.tokens", n=size)

    def chance(self, probability: float) -> str:
        """In percent. A value that rounds to 0 or 100 is shown as "<1%" or ">99%"."""
        percent = round(100 * probability)
        return {0: "<1%", 100: ">99%"}.get(percent, f"{percent}%")

    def goal(self, goal: Goal) -> str:
        if words := self.config.goal_words.get(goal.name):
            return words
        subject = self.t(f"field.{goal.subject}") if goal.name == "unchanged" else goal.subject
        if goal.name in ("kept", "dropped", "first", "last", "trims"):
            subject = self.name(str(subject))
        if goal.name in ("near_start", "near_end", "retrieved") and isinstance(subject, int):
            subject = self.amount(subject)
        return self.t(f"goal.{goal.name}", subject=subject, n=goal.subject)

    def lack(self, goal: Goal) -> str:
        """What a goal still lacks, where its own words do not say."""
        if goal.is_met or not goal.now:
            return ""
        if isinstance(goal.now, list):
            names = (self.t("goal.quoted", name=self.name(each)) for each in goal.now)
            return self.t(f"goal.now.{goal.name}", names=self.t("list.comma").join(names))
        name = f"goal.now.{goal.name}"
        return self.t(name if name in self.t.messages else "goal.now.other", n=goal.now)

    def why(self, decision: Decision) -> str:
        if f"why.{decision.cause}" not in self.t.messages:
            return decision.reason  # A new rule works before it has words of its own.
        detail = self.name(decision.detail)
        if decision.cause == "not_cleared":
            detail = self.t.messages.get(f"option.{decision.detail}", decision.detail)
        return self.t(
            f"why.{decision.cause}", cost=decision.cost, left=decision.left, detail=detail
        )
