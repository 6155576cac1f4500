"""From the command's options, and an instructor's marking file, to the homework that is marked."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from whatfits.course.assignment import Assignment, other_course
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.lessons import read_lesson
from whatfits.course.authoring.manifest import Course
from whatfits.course.errors import CourseError, warn
from whatfits.course.grading import MOST_SEED
from whatfits.course.grading.homework import PASSED, WHOLE, Homework, Task, tasks_in
from whatfits.course.resources import load_strings
from whatfits.inputs.errors import InputError, excerpt
from whatfits.inputs.fields import Each, Field, Name, Number, Table, Whole, check_names
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.in_process import Candidate

VERSION = 1
_WORTH = Number(0, 10_000)
_EXERCISE: Mapping[str, Field] = {"points": _WORTH, "weights": Each(_WORTH), "further": Name(999)}
_STAGE = Table({**_EXERCISE, "design": Table(_EXERCISE)})
_FILE = Table(
    {"format": Whole(1, VERSION), "seed": Whole(0, MOST_SEED), "stages": Each(_STAGE)}, ("format",)
)
# These built-in exercises have stopped asking for some properties, which a marking file may weigh.
_NO_LONGER_ASKED = {"required": ("twins", "no_room"), "sources": ("duplicate",)}


def _read(path: Path) -> CourseFile:
    if not path.is_file():
        raise CourseError("there is no such file.", path)
    return CourseFile.read(path)


def _was_replaced(task: Task) -> str:
    earlier, current = task.exercise.replaces, task.exercise.function_name
    return f"This stage's exercise is now `{current}`, in place of `{earlier}`."


def _further_properties(task: Task, further: CourseFile) -> list[str]:
    """The lesson's solution must have them all, or a whole class would lose points for a slip."""
    checks = Checks(task.exercise.checks.text)
    with further.running():
        checks.add_further(further.text, str(further.path))
        solution = Candidate(checks, task.exercise.solution.text, task.lesson.scenario)
        lacking = solution.lacks(checks.further)
    if not checks.further:
        raise further.error('define PROPERTIES, such as {"Takes no items": Property(cases=[…])}.')
    for name in checks.further.keys() & {*checks.properties, WHOLE}:
        raise further.error(f"the lesson has a property `{name}` too. Rename this one.", name)
    for name in lacking:
        problem = f"the lesson's own solution lacks “{name}”, or no case is about it. Mend it."
        raise further.error(problem, name)
    return [*checks.further]


class MarkingFile:
    def __init__(self, path: Path, slugs: Collection[str]) -> None:
        self._file = _read(path)
        data = self._file.versioned_toml("marking file", VERSION)
        with self._file.checking():
            data = _FILE.read(data)
            check_names(data.get("stages", {}), slugs)
        self.seed: int | None = data.get("seed")
        self._stages: Mapping[str, Any] = data.get("stages", {})

    def _still_asked(
        self, task: Task, weights: Mapping[str, float], known: Sequence[str]
    ) -> dict[str, float]:
        """Weights are shares of the points, so the others keep their proportions and the total."""
        gone = [n for n in _NO_LONGER_ASKED.get(task.key, ()) if n in weights and n not in known]
        for name in gone:
            problem = (
                f"the exercise of `{task.key}` no longer asks for “{name}”, so that weight is "
                "ignored, and the other properties share all the points. Remove the weight."
            )
            warn(self._file.error(problem, task.lesson.slug, "weights", name))
        return {name: weight for name, weight in weights.items() if name not in gone}

    def applied_to(self, task: Task) -> Task:
        slug, stage = task.lesson.slug, self._stages.get(task.lesson.slug, {})
        if "design" in stage and not task.lesson.design:
            raise self._file.error("this stage has no design exercise.", slug, "design")
        own = stage.get("design", {}) if task.is_design else stage
        further = _read(self._file.path.parent / own["further"]) if "further" in own else None
        try:
            added = _further_properties(task, further) if further else []
        except CourseError as error:
            if not task.exercise.replaces:
                raise
            advice = "Checks that were written for the earlier one need writing again."
            raise CourseError(f"{error} {_was_replaced(task)} {advice}") from None
        known = [*task.exercise.properties, WHOLE, *added]
        given = self._still_asked(task, own.get("weights", {}), known)
        unknown = [name for name in given if name not in known]
        if unknown and task.exercise.replaces:
            problem = (
                f"“{excerpt(unknown[0])}” may be a property of the earlier exercise. "
                f"{_was_replaced(task)} Give weights to its properties: {', '.join(known)}."
            )
            raise self._file.error(problem, slug, "weights", unknown[0])
        with self._file.checking(slug):
            check_names(given, known)
        weights = dict.fromkeys(added, 1) | given
        task = replace(
            task, points=own.get("points", task.points), weights=weights, further=further
        )
        if not task.properties:
            raise self._file.error("every weight is 0. Set `points = 0` instead.", slug, "weights")
        return task


def with_fair_seeds(tasks: Sequence[Task], seed: int, tried: Collection[str]) -> list[Task]:
    """A lesson's `generate` may have been tried on one seed only, and go wrong on another."""

    def is_fair(task: Task) -> bool:
        source, solution = task.exercise.checks, task.exercise.solution
        try:
            with source.running(solution):
                checks = Checks(source.text, str(source.path), seed=seed)
                if (
                    Candidate(checks, solution.text, task.lesson.scenario).check().feedback_code
                    == PASSED
                ):
                    return True
        except CourseError:
            pass
        problem = f"the solution fails on seed {seed}, so only the page's own cases are used here."
        warn(CourseError(problem, source.path))
        return False

    return [replace(task, is_unseen=task.key not in tried or is_fair(task)) for task in tasks]


def _check(option: str, names: Collection[str], known: Collection[str]) -> None:
    try:
        check_names(names, known)
    except InputError as error:
        raise CourseError(f"{option}: {load_strings().explain(error)}") from None


def load_homework(
    course: Course,
    language: str,
    stages: Sequence[str] | None,
    assignment: Assignment | None,
    marking: Path | None,
    seed: int | None,
) -> Homework:
    _check("--language", [language], course.languages)
    _check("--stages", stages or (), course.folders)
    if assignment:
        if assignment.course not in ("", course.id):
            other = other_course(assignment.course, course.id)
            raise CourseError(f"--assignment: this link is for {other}")
        designs = (
            f"{s}.design" for s, each in course.folders.items() if (each / "design").is_dir()
        )
        _check("--assignment", assignment.keys, [*course.folders, *designs])
        stages = [key.partition(".")[0] for key in assignment.keys]
    marking_file = MarkingFile(marking, course.folders) if marking else None
    wanted = [each for each in course.folders.items() if stages is None or each[0] in stages]
    lessons = [read_lesson(*each, language) for each in wanted]
    tasks = tasks_in(lessons, assignment.keys if assignment else None)
    if marking_file:
        tasks, seed = (
            [*map(marking_file.applied_to, tasks)],
            marking_file.seed if seed is None else seed,
        )
        if not any(task.points for task in tasks):
            raise CourseError("this leaves no exercise any points.", marking)
    seed = secrets.randbelow(10**9) if seed is None else seed
    return Homework(tasks, seed, assignment.title if assignment else "", bool(assignment))
