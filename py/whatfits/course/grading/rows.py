"""One row for each file: whose it is, and how each of its exercises did."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from whatfits.course.authoring.lesson import Lesson
from whatfits.course.grading.submissions import Submission, Unreadable, read_submission
from whatfits.inputs.errors import excerpt
from whatfits.lab.exercise.judge import Result
from whatfits.lab.exercise.remote import GARBLED

PASSED = "passed"
TIMED_OUT = "timed-out"
CRASHED = "python-crashed"
TAMPERED = GARBLED


@dataclass
class Row:
    file: Path
    submission: Submission | None = None
    problem: str = ""
    """Why there is no submission."""
    duplicate_of: Path | None = None
    verdicts: dict[str, Result] = field(default_factory=dict)
    """By slug, for the exercises that have code."""

    @property
    def status(self) -> str:
        return "unreadable" if self.problem else "duplicate" if self.duplicate_of else "graded"

    @property
    def score(self) -> int:
        return sum(verdict.idea == PASSED for verdict in self.verdicts.values())

    def code(self, lesson: Lesson) -> str | None:
        """None where the exercise was not attempted."""
        work = self.submission.lessons.get(lesson.slug, {}) if self.submission else {}
        code: str = work.get("code", "")
        return None if code.split() in [[], *map(str.split, lesson.exercise.starters)] else code

    def claims(self, activity: str, lessons: Iterable[Lesson]) -> list[str]:
        work = self.submission.lessons if self.submission else {}
        return [each.slug for each in lessons if work.get(each.slug, {}).get(activity)]

    def outcome(self, slug: str) -> str:
        """One of a few fixed words, whatever the student's code answered."""
        if slug not in self.verdicts:
            return "not attempted"
        words = {PASSED: "passed", TIMED_OUT: "timed out", CRASHED: "crashed", TAMPERED: "tampered"}
        return words.get(self.verdicts[slug].idea, "failed")

    def notes(self, lessons: Sequence[Lesson]) -> list[str]:
        if not self.submission:
            return [self.problem]
        notes = [f"Same student or same file as {self.duplicate_of}."] if self.duplicate_of else []
        if not (self.submission.name or self.submission.student_id):
            notes.append("It names no student. It may be a progress export.")
        claimed = self.claims("exercise", lessons)
        if unproved := [slug for slug in claimed if self.outcome(slug) != "passed"]:
            notes.append(f"Claims a pass that its code does not get: {', '.join(unproved)}.")
        work, graded = self.submission.lessons, {each.slug for each in lessons}
        if work and graded.isdisjoint(work):
            notes.append(f"All its work is in other stages: {excerpt(', '.join(work), 200)}.")
        elif others := [slug for slug in work if slug not in graded and work[slug].get("code")]:
            notes.append(f"Has code for stages not graded here: {excerpt(', '.join(others), 200)}.")
        return notes


def _mark_duplicates(rows: Iterable[Row]) -> None:
    """The latest stays unmarked. All are graded, so a borrowed name costs its owner nothing."""
    readable = [(row, row.submission) for row in rows if row.submission]
    readable.sort(key=lambda pair: pair[1].saved_at, reverse=True)
    for n, (row, submission) in enumerate(readable):
        later = (other.file for other, theirs in readable[:n] if submission.repeats(theirs))
        row.duplicate_of = next(later, None)


def read_rows(files: Iterable[Path]) -> list[Row]:
    rows = []
    for file in files:
        try:
            rows.append(Row(file, read_submission(file)))
        except Unreadable as error:
            rows.append(Row(file, problem=str(error)))
    _mark_duplicates(rows)
    return rows
