"""The arguments of `whatfits grade`, and what it prints."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from whatfits.course.authoring.lesson import Lesson
from whatfits.course.authoring.lessons import read_course
from whatfits.course.errors import CourseError
from whatfits.course.grading import gradescope
from whatfits.course.grading.rows import Row, read_rows
from whatfits.course.grading.spreadsheet import one_line, spreadsheet
from whatfits.course.grading.submissions import find_files
from whatfits.course.resources import load_strings
from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import check_names

ABOUT = "run the code in students' submissions again, and write their grades"
_FILE_NAMES = {"csv": "grades.csv", "gradescope": "results.json"}
_STANDARD_OUTPUT = Path("-")
_MOST_JOBS = 4


def _positive(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 3600):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 3600")
    return int(text)


def define(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="SUBMISSION", help="a file, or a folder of them")
    add("--course", type=Path, metavar="DIR", help="default: the built-in course")
    add("--stages", metavar="SLUG,...", help="grade only these; default: all")
    add("--format", choices=_FILE_NAMES, help="default: csv, unless --out ends in .json")
    add("--out", type=Path, metavar="FILE", help="default: grades.csv or results.json; - prints it")
    add("--force", action="store_true", help="replace that file if it exists")
    add(
        "--jobs", type=_positive, metavar="N", help="students at a time; default: a core each, to 4"
    )
    add("--timeout", type=_positive, metavar="SECONDS", help="a try; default: suits this machine")
    parser.set_defaults(run=_grade)


def _say(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)


def _lessons(course: Path | None, stages: str | None) -> list[Lesson]:
    lessons = read_course(course)
    if stages is None:
        return lessons
    slugs = [slug.strip() for slug in stages.split(",")]
    try:
        check_names(slugs, [each.slug for each in lessons])
    except InputError as error:
        raise CourseError(f"--stages: {load_strings().explain(error)}") from None
    return [each for each in lessons if each.slug in slugs]


def _check_target(out: Path, may_replace: bool) -> None:
    """Before the work, not after it. Earlier grades may hold marks that were entered by hand."""
    if out.is_dir():
        raise CourseError("this is a folder. Give --out the name of a file.", out)
    if out.exists() and not may_replace:
        raise CourseError("this exists. Add --force to replace it, or name another --out.", out)
    out.parent.mkdir(parents=True, exist_ok=True)
    is_new = not out.exists()
    out.open("ab").close()  # Fails now if Excel has the file open, or the folder is read-only.
    if is_new:
        out.unlink()


def _rerun(rows: Sequence[Row], lessons: Sequence[Lesson], options: argparse.Namespace) -> None:
    if not find_spec("playwright"):
        raise CourseError("grade needs Playwright: pip install playwright")
    from whatfits.course.grading.rerun import rerun

    done = count(1)

    def on_done(row: Row) -> None:
        place = f"[{next(done):>{len(str(len(rows)))}}/{len(rows)}]"
        result = row.problem or f"{row.score} of {len(lessons)}"
        _say(f"{place} {row.file}: {result}{' (duplicate)' if row.duplicate_of else ''}")

    jobs = options.jobs or min(os.cpu_count() or 1, _MOST_JOBS)
    rerun(rows, lessons, jobs=jobs, timeout=options.timeout, on_done=on_done, say=_say)


def _grade(options: argparse.Namespace) -> int:
    is_json = options.out and options.out.suffix.lower() == ".json"
    kind = options.format or ("gradescope" if is_json else "csv")
    out = options.out or Path(_FILE_NAMES[kind])
    files = find_files(options.paths)
    if out != _STANDARD_OUTPUT:
        _check_target(out, options.force)
        files = [file for file in files if os.path.realpath(file) != os.path.realpath(out)]
    if not files:
        raise CourseError("there are no files to grade.", options.paths[0])
    lessons, rows = _lessons(options.course, options.stages), read_rows(files)
    if kind == "gradescope":
        rows = [gradescope.row_to_report(rows)]

    _say(f"Grading. Files: {len(rows)}. Exercises: {len(lessons)}.")
    _rerun(rows, lessons, options)
    data = spreadsheet(rows, lessons) if kind == "csv" else gradescope.results(rows[0], lessons)
    if out == _STANDARD_OUTPUT:
        sys.stdout.buffer.write(data)
    else:
        out.write_bytes(data)
    tally = ", ".join(f"{n} {status}" for status, n in Counter(r.status for r in rows).items())
    _say(tally if out == _STANDARD_OUTPUT else f"Wrote {out}: {tally}")
    return 0
