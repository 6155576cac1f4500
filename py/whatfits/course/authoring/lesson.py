"""A lesson in one language, as pages, checks and grading use it. lessons.py reads it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from markupsafe import Markup

from whatfits.course.authoring.chat_figure import ChatFigure
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.prose import Passage
from whatfits.course.recording.chats import LessonChats
from whatfits.course.recording.quotes import Study
from whatfits.lab.kinds import kind_named
from whatfits.lab.shared.chart import Chart
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.kind import Challenge, WidgetKind


@dataclass(frozen=True)
class Quiz:
    question: Markup
    choices: dict[str, Markup]
    answer: str
    why: Markup = field(default_factory=Markup)


@dataclass(frozen=True)
class BrokenRun:
    """A failure for the review page, whose cause the learner must name."""

    story: Markup
    cause: Markup
    why: Markup
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Prediction:
    question: Markup
    choices: dict[str, Markup]
    answer: str
    explanation: Markup
    stored_as: list[str]
    """Every choice that there is or was. SCORM stores an answer by its place in this list."""


@dataclass(frozen=True)
class Exercise:
    name: str
    """The name of its table in the lesson's head: "exercise" or "design"."""
    key: str
    """The key under which a learner's progress in it is stored."""
    folder: Path
    task: Markup
    hints: list[Markup]
    feedback: dict[str, Markup]
    properties: dict[str, Markup]
    why: Markup
    """A question to answer in writing. It may be empty."""
    examples: list[list[tuple[str, str]]]
    """For each variant, its calls and their answers."""
    starter: CourseFile
    solution: CourseFile
    checks: CourseFile
    starters: list[str]
    """The text of this starter, and of those in other languages."""
    function_name: str
    replaces: str
    """The function of an earlier exercise that stood here. It is empty if there was none."""


@dataclass(frozen=True)
class Guide:
    """What an instructor needs to know of a stage."""

    objectives: Sequence[Markup] = ()
    mistakes: Sequence[Markup] = ()
    discuss: Sequence[Markup] = ()


@dataclass(frozen=True)
class PublishedChart:
    """A chart of published numbers, which the engine did not compute."""

    x_name: str
    y_name: str
    caption: Markup
    series: dict[str, list[tuple[float, float]]]
    chart: Chart

    def lines(self, styles: Iterable[str]) -> list[tuple[str, str]]:
        return list(zip(styles, map(self.chart.line, self.series.values()), strict=False))


@dataclass(frozen=True)
class Figure:
    name: str
    caption: Markup
    has_own_caption: bool
    """If not, its caption only says what there is to touch."""
    config: WidgetConfig


@dataclass(frozen=True)
class RunsFigure:
    """Recorded chats with the shop's agent. The build draws every call, so it needs no Python."""

    name: str
    caption: Markup
    view: ChatFigure


@dataclass(frozen=True)
class Folded:
    name: str
    """Either "after_prediction" or "further"."""
    sections: list["Section"]


Section = Passage | Figure | RunsFigure | Folded | str
"""A string is the name of an activity, of the study or of the chart."""


@dataclass(frozen=True)
class Outline:
    """What pages other than its own show of a lesson. It can be pickled, and so kept."""

    slug: str
    title: str
    summary: Markup
    minutes: int
    is_core: bool
    builds_on: Sequence[str]
    scenario: Any
    widget: WidgetConfig
    prediction: Prediction
    solved: Any
    """The challenge's solution."""
    exercise: Exercise
    design: Exercise | None
    """A second exercise, which gives a goal and no algorithm."""
    recall: list[Quiz]
    broken: BrokenRun | None
    guide: Guide
    glossary: dict[str, Markup]

    @property
    def kind(self) -> WidgetKind[Any]:
        return kind_named(self.widget.kind)

    @property
    def exercises(self) -> list[Exercise]:
        return [self.exercise, *filter(None, [self.design])]


@dataclass(frozen=True)
class Lesson(Outline):
    folder: Path
    sections: list[Section]
    figures: Mapping[str, Figure]
    """By name, in the page's order. Those of the prediction and the exercises are among them."""
    runs: Mapping[str, RunsFigure]
    chats: LessonChats
    challenge: dict[str, Markup]
    chart: PublishedChart | None
    study: Study | None
    is_model_translated: bool
    pictures: Mapping[str, Path]
    plan_file: CourseFile
    page: CourseFile

    @property
    def outline(self) -> Outline:
        return Outline(**{each.name: getattr(self, each.name) for each in fields(Outline)})

    @property
    def goals(self) -> Challenge:
        return self.kind.challenge(**self.widget.challenge or {})

    @property
    def challenge_start(self) -> Any:
        return self.kind.vary(self.scenario, self.goals.start)
