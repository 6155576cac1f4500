"""What is being marked: which exercises, on which seed, and what each part is worth."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.lesson import Exercise, Lesson
from whatfits.lab.exercise.judge import Result

PASSED = "passed"
WHOLE = "whole"
"""The property of passing. Every exercise has it, so that failing code never earns all points."""


@dataclass(frozen=True)
class Task:
    lesson: Lesson
    exercise: Exercise
    points: float = 1
    weights: Mapping[str, float] = field(default_factory=dict)
    """By property. A lesson's own weigh 1 unless they are named here."""
    further: CourseFile | None = None
    """The instructor's own checks, whose properties are all among the weights."""
    is_unseen: bool = True
    """Whether it also runs on cases from the seed, which the page does not have."""

    @property
    def key(self) -> str:
        return self.exercise.key

    @property
    def is_design(self) -> bool:
        return self.exercise.name == "design"

    @property
    def properties(self) -> dict[str, float]:
        weights = {**dict.fromkeys([*self.exercise.properties, WHOLE], 1), **self.weights}
        return {name: weight for name, weight in weights.items() if weight}

    def held(self, verdict: Result | None) -> dict[str, bool]:
        found = {**verdict.properties, WHOLE: verdict.feedback_code == PASSED} if verdict else {}
        return {name: found.get(name, False) for name in self.properties}

    def earned(self, verdict: Result | None) -> float:
        weights = self.properties
        held = sum(weights[name] for name, is_held in self.held(verdict).items() if is_held)
        return round(self.points * held / sum(weights.values()), 2)


@dataclass(frozen=True)
class Homework:
    tasks: Sequence[Task]
    seed: int = 0
    title: str = ""
    is_assigned: bool = False
    """Whether a link named the exercises. Work on others is then no surprise."""

    @property
    def exercises(self) -> list[Task]:
        """Those that the column `score` counts: all but the designs."""
        return [task for task in self.tasks if not task.is_design]

    @property
    def due(self) -> list[Task]:
        """All but the optional designs."""
        return [task for task in self.tasks if task.points or not task.is_design]

    @property
    def points(self) -> float:
        return round(sum(task.points for task in self.tasks), 2)


def tasks_in(lessons: Sequence[Lesson], due: Collection[str] | None = None) -> list[Task]:
    """A design exercise is optional, and worth nothing, unless it is `due`."""
    every = [(lesson, exercise) for lesson in lessons for exercise in lesson.exercises]
    if due is None:
        return [Task(lesson, each, int(each.name != "design")) for lesson, each in every]
    return [Task(lesson, each) for lesson, each in every if each.key in due]


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def in_figures(points: float) -> str:
    return f"{points:.2f}".rstrip("0").removesuffix(".")
