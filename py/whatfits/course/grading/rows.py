"""One row for each file: whose it is, and how each of its exercises did."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whatfits.course.assignment import read_assignment
from whatfits.course.errors import CourseError
from whatfits.course.grading.homework import PASSED, Homework, Task
from whatfits.course.grading.submissions import Submission, Unreadable, read_submission
from whatfits.course.grading.uploads import HandedIn, Uploader
from whatfits.inputs.errors import excerpt
from whatfits.lab.exercise.judge import Result
from whatfits.lab.exercise.remote import GARBLED

TIMED_OUT = "timed-out"
CRASHED = "python-crashed"
TAMPERED = GARBLED


@dataclass(eq=False)
class Row:
    file: Path
    submission: Submission | None = None
    problem: str = ""
    """Why there is no submission."""
    duplicate_of: Path | None = None
    verdicts: dict[str, Result] = field(default_factory=dict)
    """By key, for the exercises that have code."""
    uploader: Uploader | None = None

    @property
    def status(self) -> str:
        return "unreadable" if self.problem else "duplicate" if self.duplicate_of else "graded"

    def score(self, homework: Homework) -> int:
        return sum(self.outcome(each.slug) == "passed" for each in homework.lessons)

    def points(self, homework: Homework) -> float:
        return round(sum(task.earned(self.verdicts.get(task.key)) for task in homework.tasks), 2)

    def work(self, key: str) -> dict[str, Any]:
        return self.submission.lessons.get(key, {}) if self.submission else {}

    def code(self, task: Task) -> str | None:
        """None where the exercise was not attempted."""
        code: str = self.work(task.key).get("code", "")
        return None if code.split() in [[], *map(str.split, task.exercise.starters)] else code

    def why(self, task: Task) -> str:
        return str(self.work(task.key).get("why") or "").strip()

    def claims(self, activity: str, homework: Homework) -> list[str]:
        return [each.slug for each in homework.lessons if self.work(each.slug).get(activity)]

    def outcome(self, key: str) -> str:
        """One of a few fixed words, whatever the student's code answered."""
        if key not in self.verdicts:
            return "not attempted"
        words = {PASSED: "passed", TIMED_OUT: "timed out", CRASHED: "crashed", TAMPERED: "tampered"}
        return words.get(self.verdicts[key].feedback_code, "failed")

    def notes(self, homework: Homework) -> list[str]:
        if not self.submission:
            return [self.problem]
        notes = [f"Same student or same file as {self.duplicate_of}."] if self.duplicate_of else []
        if not (self.submission.name or self.submission.student_id):
            notes.append("It names no student. It may be a progress export.")
        if self.uploader and self.uploader.is_late:
            notes.append("Canvas marks it as late.")
        if unseen := [key for key, verdict in self.verdicts.items() if verdict.is_unseen]:
            notes.append(f"Fails only on cases that the page does not have: {', '.join(unseen)}.")
        claimed = [slug for slug in self.claims("exercise", homework) if slug not in unseen]
        if unproved := [slug for slug in claimed if self.outcome(slug) != "passed"]:
            notes.append(f"Claims a pass that its code does not get: {', '.join(unproved)}.")
        work, graded = self.submission.lessons, {task.key for task in homework.tasks}
        others = [key for key in work if key not in graded and work[key].get("code")]
        if work and graded.isdisjoint(work):
            notes.append(f"All its work is in other stages: {excerpt(', '.join(work), 200)}.")
        elif others and not homework.is_assigned:
            notes.append(f"Has code for stages not graded here: {excerpt(', '.join(others), 200)}.")
        if not graded <= (due := _due_in(self.submission) or graded) and homework.is_assigned:
            notes.append(
                f"It was made for another assignment: {excerpt(', '.join(sorted(due)), 200)}."
            )
        return notes


def _due_in(submission: Submission) -> set[str]:
    try:
        return {*read_assignment(submission.assignment).keys}
    except CourseError:
        return set()


def _repeats(row: Row, other: Row) -> bool:
    """Whether both are one student's, or one is a copy of the other under a new name."""
    assert row.submission and other.submission
    if row.uploader and other.uploader:  # Namesakes are two students, whatever they typed.
        is_same_student = row.uploader.id == other.uploader.id
    else:
        is_same_student = row.submission.names_the_same(other.submission)
    return is_same_student or row.submission.is_copy_of(other.submission)


def latest_first(rows: Iterable[Row]) -> list[Row]:
    """Those that could be read."""
    readable = [(row.submission.saved_at, row) for row in rows if row.submission]
    return [row for _, row in sorted(readable, key=lambda pair: pair[0], reverse=True)]


def read_rows(uploads: Iterable[HandedIn]) -> list[Row]:
    rows = []
    for each in uploads:
        try:
            rows.append(Row(each.file, read_submission(each), uploader=each.uploader))
        except Unreadable as error:
            rows.append(Row(each.file, problem=str(error), uploader=each.uploader))
    # The latest stays unmarked. All are graded, so a borrowed name costs its owner nothing.
    readable = latest_first(rows)
    for n, row in enumerate(readable):
        row.duplicate_of = next((each.file for each in readable[:n] if _repeats(row, each)), None)
    return rows
