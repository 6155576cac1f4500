"""Prove that each lesson can be failed, passed and solved as its author meant."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.lesson import Exercise, Lesson
from whatfits.course.authoring.lessons import read_lesson
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.authoring.plan import Plan
from whatfits.course.checking.challenges import challenge_problems
from whatfits.course.checking.translations import interface_problems, lesson_problems
from whatfits.course.errors import CourseError, warn
from whatfits.course.recording.staleness import recording_problems
from whatfits.course.resources import load_strings
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.in_process import Candidate
from whatfits.lab.exercise.mistakes import SHORTCUTS

LEAST_WRONG_ANSWERS = 2
CALLS_DIRECTLY = (
    "`examine` or a `proves` calls the learner's code directly, so it runs where that code could "
    "forge its verdict. Make it `async`, and use `await call_each(function, calls)`."
)


class KnownCode(NamedTuple):
    """Code, and the feedback that it should get. The starter's is None."""

    source: CourseFile
    feedback_code: str | None
    is_exact: bool = True
    """If false, any failure will do."""

    def unusable(self, got: str, function_name: str) -> CourseError | None:
        """Why the function could not even be called, unless that is what this code is for."""
        if got == self.feedback_code:
            return None
        if got == "missing":
            return self.source.error(f"define `{function_name}`, the `FUNCTION` of checks.py.")
        try:
            with self.source.running():
                ast.parse(self.source.text, self.source.path.name)
        except CourseError as error:
            return error
        return None

    def problem(
        self, got: str, function_name: str, call: str = "", traceback: str = ""
    ) -> CourseError | None:
        if got == self.feedback_code or (not self.is_exact and got != "passed"):
            return None
        if unusable := self.unusable(got, function_name):
            return unusable
        if self.feedback_code is None:
            problem = "the starter already passes. Take out the part that the learner should write."
        elif self.feedback_code == "passed":
            problem = f"the solution fails with `{got}`. Mend it, or `expected` in checks.py."
        elif got == "passed":
            problem = "this wrong answer passes. Make `generate` in checks.py reach its mistake."
        else:
            problem = (
                f"this gets the feedback `{got}`, not `{self.feedback_code}`. "
                "Change `MISTAKES` in checks.py, or rename the file."
            )
        on_call = f" The call: {' '.join(call.split())}" if call else ""
        raised = f" It raised {traceback.splitlines()[-1]}" if traceback else ""
        return self.source.error(problem + on_call + raised, f"def {function_name}")


def known_answers(exercise: Exercise, checks: Checks) -> list[KnownCode]:
    """The solution comes last. wrong/cutoff.py and wrong/cutoff-2.py should get `cutoff`."""
    # A shortcut is named only where the answers prove it, and a released example may not.
    seldom_given = {*SHORTCUTS}
    if "diagnose" in checks.names:  # It is never called, so only MISTAKES can give these.
        seldom_given |= exercise.feedback.keys() - {each.feedback_code for each in checks.mistakes}
    answers = [KnownCode(exercise.starter, None, is_exact=False)]
    for file in sorted((exercise.folder / "wrong").glob("*.py")):
        name = file.stem.partition("-")[0]
        answers.append(KnownCode(CourseFile.read(file), name, name not in seldom_given))
    others = map(CourseFile.read, sorted((exercise.folder / "right").glob("*.py")))
    answers += (KnownCode(each, "passed") for each in others)
    return [*answers, KnownCode(exercise.solution, "passed")]


def _exercise_problems(
    lesson: Lesson, exercise: Exercise, *translations: Exercise
) -> Iterator[CourseError]:
    source, table = exercise.checks, f"[{exercise.name}]"
    with source.running():
        checks = Checks(source.text, str(source.path))
    if "diagnose" in checks.names and not checks.mistakes:
        problem = "`diagnose` is not called, so students get general feedback. Write `MISTAKES`."
        warn(source.error(problem, "diagnose"))
    answers = known_answers(exercise, checks)
    if len([*exercise.folder.glob("wrong/*.py")]) < LEAST_WRONG_ANSWERS:
        problem = f"add {LEAST_WRONG_ANSWERS} wrong answers here, each named after its feedback."
        yield CourseError(problem, exercise.folder / "wrong")
    # A translation may bring a starter and a solution of its own.
    translated = [each for other in translations for each in known_answers(other, checks)]
    answers = [*(each for each in translated if each not in answers), *answers]
    for answer in answers:
        candidate = Candidate(checks, answer.source.text, lesson.scenario)
        with source.running(answer.source):
            result = candidate.check()
        got, name = result.feedback_code, checks.function_name
        # A starter may be meant to have a gap, so this is no failure.
        if answer.feedback_code is None and (unusable := answer.unusable(got, name)):
            warn(unusable)
        if problem_found := answer.problem(got, name, result.call, result.traceback):
            yield problem_found
        elif not (
            result.feedback_code in exercise.feedback
            or f"feedback.{result.feedback_code}" in load_strings().messages
        ):
            yield lesson.page.error(
                f"add the feedback `{result.feedback_code}` here.", table, "feedback"
            )
    for feedback_code in sorted(
        {each.feedback_code for each in checks.mistakes} - exercise.feedback.keys()
    ):
        yield lesson.page.error(f"add the feedback `{feedback_code}` here.", table, "feedback")
    if exercise.name not in lesson.figures:  # It has none, or its figure is a chat.
        return
    if "draw" not in checks.names:
        yield source.error("define `draw`, or set `exercise.reruns` in lesson.toml.")
        return
    with source.running(answer.source):
        drawing = candidate.draw(Plan(lesson.folder).figures[exercise.name].start)
    if result.can_draw and not (drawing.kept or drawing.runs):
        problem = f"with the solution, `draw` keeps nothing of scenario.json. {drawing.remark}"
        yield source.error(problem, "def draw")


def _credit_problems(lesson: Lesson, exercise: Exercise) -> Iterator[CourseError]:
    """Partial credit must not be free, and every student's variant must be solvable."""
    source, starter, solution = exercise.checks, exercise.starter, exercise.solution
    with source.running(solution):
        checks = Checks(source.text, str(source.path))
        candidate = Candidate(checks, solution.text, lesson.scenario)
        lacking = candidate.lacks(checks.properties)
        variants = (Checks(source.text, str(source.path), n) for n in range(2, checks.variants + 1))
        feedback_codes = [
            Candidate(each, solution.text, lesson.scenario).check().feedback_code
            for each in variants
        ]
    if candidate.judge.has_sent_checks:
        warn(source.error(CALLS_DIRECTLY, "examine"))
    for name in lacking:
        yield source.error(f"the solution lacks `{name}`, or no case is about it.", "PROPERTIES")
    for number, feedback_code in enumerate(feedback_codes, start=2):
        if feedback_code != "passed":
            yield source.error(
                f"the solution fails variant {number} with `{feedback_code}`.", "VARIANTS"
            )
    with source.running(starter):
        lacking = Candidate(checks, starter.text, lesson.scenario).lacks(checks.properties)
    for name in (each for each in checks.properties if each not in lacking):
        yield source.error(f"the starter already has `{name}`, which is free credit.", "PROPERTIES")


def check_course(course: Path | None) -> Iterator[tuple[str, list[CourseError]]]:
    """Each lesson's folder name, and what is wrong with it."""
    manifest = read_manifest(course)
    for language in manifest.languages:
        if problems := list(interface_problems(language)):
            yield f"the interface in {language}", problems
    for slug, folder in manifest.folders.items():
        try:
            # First, since a text that quotes a missing answer cannot be read.
            if problems := list(recording_problems(Plan(folder))):
                yield folder.name, problems
                continue
            versions = [read_lesson(slug, folder, each) for each in manifest.languages]
            first, alike = versions[0], zip(*(each.exercises for each in versions), strict=True)
            problems = [
                *(problem for each in alike for problem in _exercise_problems(first, *each)),
                *(problem for each in first.exercises for problem in _credit_problems(first, each)),
                *challenge_problems(Plan(folder)),
                *lesson_problems(versions),
            ]
        except CourseError as error:
            problems = [error]
        except ImportError as error:
            problems = [CourseError(str(error), folder)]
        yield folder.name, problems
