"""From the command's options to the homework that is marked."""

import secrets
from collections.abc import Collection, Sequence
from pathlib import Path

from whatfits.course.assignment import Assignment
from whatfits.course.authoring.lessons import read_lesson
from whatfits.course.authoring.manifest import Course
from whatfits.course.errors import CourseError
from whatfits.course.grading.homework import Homework, tasks_in
from whatfits.course.grading.scheme import Scheme
from whatfits.course.resources import load_strings
from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import check_names


def _check(option: str, names: Collection[str], known: Collection[str]) -> None:
    try:
        check_names(names, known)
    except InputError as error:
        raise CourseError(f"{option}: {load_strings().explain(error)}") from None


def set_homework(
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
        designs = (
            f"{s}.design" for s, each in course.folders.items() if (each / "design").is_dir()
        )
        _check("--assignment", assignment.keys, [*course.folders, *designs])
        stages = [key.partition(".")[0] for key in assignment.keys]
    scheme = Scheme(marking, course.folders) if marking else None
    wanted = [each for each in course.folders.items() if stages is None or each[0] in stages]
    lessons = [read_lesson(*each, language) for each in wanted]
    tasks = tasks_in(lessons, assignment.keys if assignment else None)
    if scheme:
        tasks, seed = [*map(scheme.applied_to, tasks)], scheme.seed if seed is None else seed
        if not any(task.points for task in tasks):
            raise CourseError("this leaves no exercise any points.", marking)
    seed = secrets.randbelow(10**9) if seed is None else seed
    return Homework(tasks, seed, assignment.title if assignment else "", bool(assignment))
