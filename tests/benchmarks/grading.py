"""The whole `whatfits grade` command, on a class of 100 beside a class of 10."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import report
from tests.classroom import grade, hand_in, read_grades

from whatfits.course.authoring.lessons import read_course


def make_class(folder, size, lessons):
    """Of every ten: one damaged file, three with a wrong answer, and six with all right."""
    scores = {}
    for n in range(size):
        answers = {each.slug: each.exercise.solution.text for each in lessons}
        scores[f"{n:03}"] = str(len(lessons))
        if n % 10 in (2, 5, 8):
            lesson = lessons[n % len(lessons)]
            answers[lesson.slug] = min((lesson.folder / "wrong").glob("*.py")).read_text("utf-8")
            scores[f"{n:03}"] = str(len(lessons) - 1)
        code = {slug: f"{text}\n# Student {n}\n" for slug, text in answers.items()}
        file = hand_in(folder / f"{n:03}.json", f"Student {n}", code)
        if n % 10 == 9:
            file.write_bytes(file.read_bytes()[:500])
            scores[file.stem] = ""
    return scores


def seconds_to_grade(size, lessons):
    with tempfile.TemporaryDirectory() as folder:
        scores = make_class(Path(folder, "class"), size, lessons)
        began = time.perf_counter()
        run = grade("class", "--out", "-", cwd=folder)
        seconds = time.perf_counter() - began
    rows = read_grades(run.stdout.encode())
    assert {stem: row["score"] for stem, row in rows.items()} == scores, run.stderr
    return seconds


def run():
    lessons = read_course()
    small, large = (seconds_to_grade(size, lessons) for size in (10, 100))
    detail = f"{large:.0f} s against {small:.0f} s"
    report("Grading a class of 100 / a class of 10", large / small, 15, detail)


if __name__ == "__main__":
    run()
