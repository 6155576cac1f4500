"""The whole `whatfits grade` command on a class of 100, and the matching of files to a roster."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import report
from tests.classroom import ROOT, hand_in, lms_class, read_grades

from whatfits.course.authoring.lessons import lesson_folders, read_course
from whatfits.course.grading.matching import match
from whatfits.course.grading.names import words
from whatfits.course.grading.roster import read_roster
from whatfits.course.grading.rows import read_rows


def make_class(folder, size, lessons):
    """Of every ten: one damaged file, three with a wrong answer, and six with all right."""
    scores = {}
    for n in range(size):
        answers = {
            slug: (each / "solution.py").read_text("utf-8") for slug, each in lessons.items()
        }
        scores[f"{n:03}"] = str(len(lessons))
        if n % 10 in (2, 5, 8):
            slug = [*lessons][n % len(lessons)]
            answers[slug] = max((lessons[slug] / "wrong").glob("*.py")).read_text("utf-8")
            scores[f"{n:03}"] = str(len(lessons) - 1)
        code = {slug: f"{text}\n# Student {n}\n" for slug, text in answers.items()}
        file = hand_in(folder / f"{n:03}.json", f"Student {n}", code)
        if n % 10 == 9:
            file.write_bytes(file.read_bytes()[:500])
            scores[file.stem] = ""
    return scores


def seconds_to_grade(checkout, folder, scores, stages):
    command = [sys.executable, "-m", "whatfits", "grade", folder, "--stages", ",".join(stages)]
    environment = os.environ | {"PYTHONPATH": str(Path(checkout, "py"))}
    began = time.perf_counter()
    run = subprocess.run([*command, "--out", "-"], env=environment, capture_output=True)
    seconds = time.perf_counter() - began
    rows = read_grades(run.stdout)
    assert {stem: row["score"] for stem, row in rows.items()} == scores, run.stderr
    return seconds


def seconds_to_match(kind, size):
    """From the files' bytes and the roster's file to each student's row. The best of five."""
    with tempfile.TemporaryDirectory() as folder:
        made, times = lms_class(Path(folder), kind, size, seed=1), []
        for _ in range(5):
            words.cache_clear()
            began = time.perf_counter()
            matching = match(read_rows(made.uploads), read_roster(made.roster))
            times.append(time.perf_counter() - began)
    assert all(s.student_number in made.owners[row.file] for s, row in matching.counted.items())
    return min(times)


def run_matching():
    for kind in ("canvas", "moodle", "groups"):
        small, large = seconds_to_match(kind, 200), seconds_to_match(kind, 2000)
        report(f"Matching 2,000 students against 200: {kind}", large / small, 15, f"{large:.2f} s")


def run_beside(baseline, size=100):
    replaced = {each.slug for each in read_course() if each.exercise.replaces}
    lessons = {k: v for k, v in lesson_folders(Path(baseline, "site")).items() if k not in replaced}
    with tempfile.TemporaryDirectory() as folder:
        scores = make_class(Path(folder), size, lessons)
        ours, theirs = (seconds_to_grade(c, folder, scores, lessons) for c in (ROOT, baseline))
    name = f"Grading {size} students on {len(lessons)} exercises / baseline"
    report(name, ours / theirs, 1, f"{ours:.0f} s against {theirs:.0f}")


def run(size=100):
    run_matching()
    lessons = lesson_folders()
    core = {each.slug: each.folder for each in read_course() if each.is_core}
    for name, due in (("the core route", core), ("every stage", lessons)):
        with tempfile.TemporaryDirectory() as folder:
            scores = make_class(Path(folder), size, due)
            seconds = seconds_to_grade(ROOT, folder, scores, due)
        report(f"Seconds to grade {size} students on {name}", seconds)


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
