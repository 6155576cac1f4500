"""The arguments of `whatfits grade`, and what it prints."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from whatfits.course.assignment import read_assignment
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.errors import CourseError
from whatfits.course.grading import gradescope
from whatfits.course.grading.gradebook import column_for, gradebook
from whatfits.course.grading.homework import Homework, in_figures
from whatfits.course.grading.load_homework import MOST_SEED, load_homework, with_fair_seeds
from whatfits.course.grading.matching import Matching, match
from whatfits.course.grading.outputs import STANDARD_OUTPUT, Outputs, write
from whatfits.course.grading.report import class_report
from whatfits.course.grading.roster import read_roster
from whatfits.course.grading.rows import Row, read_rows
from whatfits.course.grading.spreadsheet import one_line, spreadsheet
from whatfits.course.grading.uploads import find_uploads
from whatfits.course.resources import load_strings
from whatfits.course.site.output import write_site

ABOUT = "run the code in students' submissions again, and write their grades"
_FILE_NAMES = {"csv": "grades.csv", "gradescope": "results.json"}
_MOST_JOBS = 4


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and least <= int(text[:99]) <= most):
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {least} to {most}"
            )
        return int(text)

    return read


def define(parser: argparse.ArgumentParser) -> None:
    add, positive = parser.add_argument, _whole(1, 3600)
    add(
        "paths",
        nargs="+",
        type=Path,
        metavar="SUBMISSION",
        help="a file, a folder, or an LMS's zip",
    )
    add("--course", type=Path, metavar="DIR", help="default: the built-in course")
    choose = parser.add_mutually_exclusive_group().add_argument
    choose("--assignment", metavar="LINK", help="grade what this link set; default: every stage")
    choose("--stages", metavar="SLUG,...", help="or only these stages")
    add("--marking", type=Path, metavar="FILE", help="your points, weights and further checks")
    add(
        "--seed",
        type=_whole(0, MOST_SEED),
        metavar="N",
        help="of the unseen cases; default: a new one",
    )
    add("--format", choices=_FILE_NAMES, help="default: csv, unless --out ends in .json")
    add("--out", type=Path, metavar="FILE", help="default: grades.csv or results.json; - prints it")
    add("--report", type=Path, metavar="FILE", help="a class report, and feedback for each student")
    add("--language", metavar="CODE", help="of those pages; default: the course's first")
    add("--roster", type=Path, metavar="FILE", help="a Canvas or Moodle gradebook, to import into")
    add("--column", metavar="TITLE", help="of the marks there; default: the assignment's title")
    add("--force", action="store_true", help="replace files that exist")
    add("--jobs", type=positive, metavar="N", help="students at a time; default: a core each, to 4")
    add("--timeout", type=positive, metavar="SECONDS", help="a try; default: suits this machine")
    parser.set_defaults(run=_grade)


def _say(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)


def _say_who(matching: Matching) -> None:
    t = load_strings()
    for student in matching.by_typing:
        _say(f"Matched only by the name or ID in the file: {student.name}")
    for student in matching.missing:
        _say(f"Missing: {student.name}")
    for student, row in matching.unreadable.items():
        _say(f"Unreadable: {student.name}. {row.problem}")
    for row, reason in matching.unmatched.items():
        _say(f"Unmatched: {row.file}. {t(f'marking.unmatched.{reason}')}")


def _rerun(rows: Sequence[Row], homework: Homework, options: argparse.Namespace) -> None:
    if not find_spec("playwright"):
        raise CourseError("grade needs Playwright: pip install playwright")
    from whatfits.course.grading.rerun import rerun

    done, exercises = count(1), len(homework.lessons)

    def on_done(row: Row) -> None:
        place = f"[{next(done):>{len(str(len(rows)))}}/{len(rows)}]"
        result = row.problem or f"{row.score(homework)} of {exercises}"
        _say(f"{place} {row.file}: {result}{' (duplicate)' if row.duplicate_of else ''}")

    _say(f"Grading. Files: {len(rows)}. Exercises: {exercises}.")
    tried = {task.key for task in homework.tasks if any(row.code(task) for row in rows)}
    homework = replace(homework, tasks=with_fair_seeds(homework.tasks, homework.seed, tried))
    jobs = options.jobs or min(os.cpu_count() or 1, _MOST_JOBS)
    rerun(rows, homework, jobs=jobs, timeout=options.timeout, on_done=on_done, say=_say)


def _read_class(options: argparse.Namespace, outputs: Outputs) -> list[Row]:
    inputs = [*filter(None, [options.roster, options.marking])]
    outputs.check(inputs, options.force)
    not_students = [*inputs, *outputs.files, *filter(None, [outputs.feedback])]
    if not (rows := read_rows(find_uploads(options.paths, not_students))):
        raise CourseError("there are no files to grade.", options.paths[0])
    return rows


def _grade(options: argparse.Namespace) -> int:
    is_json = options.out and options.out.suffix.lower() == ".json"
    kind = options.format or ("gradescope" if is_json else "csv")
    assignment = None if options.assignment is None else read_assignment(options.assignment)
    roster = read_roster(options.roster) if options.roster else None
    outputs = Outputs(
        options.out or Path(_FILE_NAMES[kind]), options.report, roster.lms if roster else ""
    )
    rows, course = _read_class(options, outputs), read_manifest(options.course)
    language = options.language or course.languages[0]
    stages = None if options.stages is None else [*map(str.strip, options.stages.split(","))]
    homework = load_homework(course, language, stages, assignment, options.marking, options.seed)
    if kind == "gradescope":
        rows = [gradescope.row_to_report(rows)]
    # Gradescope shows a student nothing but its results.json, so that must hold the reason.
    if all(row.problem for row in rows) and (kind == "csv" or options.report):
        for row in rows:
            _say(f"{row.file}: {row.problem}")
        raise CourseError("no file is a submission, so nobody was graded and nothing was written.")
    matching = match(rows, roster) if roster else None
    if roster and matching and not matching.counted:
        _say_who(matching)
        raise CourseError("no file belongs to anyone here, so nothing was written.", roster.file)
    title = options.column or homework.title or "whatfits"
    column = column_for(roster, title, homework.points) if roster else None

    _rerun(rows, homework, options)
    if kind == "csv":
        data = spreadsheet(rows, homework)
    else:
        data = gradescope.results(
            rows[0], homework, gives_points=bool(assignment or options.marking)
        )
    if outputs.grades == STANDARD_OUTPUT:
        sys.stdout.buffer.write(data)
    else:
        write(outputs.grades, data)
    if outputs.report and outputs.feedback:
        t = load_strings(language)
        report, pages = class_report(rows, homework, matching, outputs.feedback.name, t)
        write(outputs.report, report)
        write_site(pages, outputs.feedback)
        _say(f"Wrote {outputs.report}, and {len(pages)} pages of feedback in {outputs.feedback}")
    if roster and column and matching and outputs.gradebook:
        shares = {s: row.points(homework) / homework.points for s, row in matching.counted.items()}
        write(outputs.gradebook, gradebook(roster, column, shares))
        _say_who(matching)
        marks = f"{len(shares)} marks out of {in_figures(column.out_of)}, under “{column.heading}”"
        _say(f"Wrote {outputs.gradebook}, to import as a {roster.kind}: {marks}")
    if kind == "csv":  # Gradescope may show this output to the student.
        _say(f"To grade on the same unseen cases again, add --seed {homework.seed}")
    tally = ", ".join(f"{n} {status}" for status, n in Counter(r.status for r in rows).items())
    _say(tally if outputs.grades == STANDARD_OUTPUT else f"Wrote {outputs.grades}: {tally}")
    return 0
