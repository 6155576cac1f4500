"""One student's grade as the results.json that a Gradescope autograder leaves behind."""

import json
from collections.abc import Sequence

from whatfits.course.authoring.lesson import Lesson
from whatfits.course.errors import CourseError
from whatfits.course.grading.rows import CRASHED, PASSED, TIMED_OUT, Row
from whatfits.course.resources import load_strings

_DETAILS = ("call", "where", "expected", "returned", "traceback")
_OWN_FEEDBACK = {
    PASSED: "Passed.",
    TIMED_OUT: "The code ran out of time, twice. Look for a loop whose condition never changes.",
    CRASHED: "The code brought Python down, twice.",
}


def row_to_report(rows: Sequence[Row]) -> Row:
    """A student may upload more than their submission, or an older one beside it."""
    readable = [row for row in rows if row.status == "graded"]
    found = [row for row in readable if row.submission and row.submission.name] or readable
    if len(found) > 1:
        raise CourseError(
            f"results.json holds one student's grade, and these files are of {len(found)}. "
            "Name one file, or use --format csv."
        )
    return (found or rows)[0]


def _feedback(row: Row, lesson: Lesson) -> str:
    if not (verdict := row.verdicts.get(lesson.slug)):
        return "Not attempted."
    t, idea = load_strings(), verdict.idea
    own = lesson.exercise.feedback.get(idea)
    general = t.messages.get(f"feedback.{idea}", t("feedback.wrong"))
    parts = [_OWN_FEEDBACK.get(idea) or (own.striptags() if own else general)]
    for name in _DETAILS:
        if text := getattr(verdict, name):
            parts.append(f"{t(f'exercise.detail.{name}')}\n{text}")
    return "\n\n".join(parts)


def results(row: Row, lessons: Sequence[Lesson]) -> bytes:
    tests = []
    for number, lesson in enumerate(lessons, start=1):
        is_passed = row.outcome(lesson.slug) == "passed"
        tests.append(
            {
                "name": lesson.title,
                "number": str(number),
                "score": int(is_passed),
                "max_score": 1,
                "status": "passed" if is_passed else "failed",
                "output": _feedback(row, lesson),
                "output_format": "text",
                "tags": [lesson.slug],
            }
        )
    summary = f"{row.score} of {len(lessons)} exercises passed." if row.submission else "Not read."
    output = "\n".join([f"{row.file.name}: {summary}", *row.notes(lessons)])
    report = {"score": row.score, "output": output, "output_format": "text", "tests": tests}
    return f"{json.dumps(report, indent=2)}\n".encode()
