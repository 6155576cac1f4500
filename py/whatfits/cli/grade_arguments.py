"""The arguments of `whatfits grade`. They are apart, so that other commands need not load it."""

import argparse
from collections.abc import Callable
from pathlib import Path

from whatfits.course.grading import MOST_SEED

ABOUT = "run the code in students' submissions again, and write their grades"
FILE_NAMES = {"csv": "grades.csv", "gradescope": "results.json"}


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
    add("--format", choices=FILE_NAMES, help="default: csv, unless --out ends in .json")
    add("--out", type=Path, metavar="FILE", help="default: grades.csv or results.json; - prints it")
    add("--report", type=Path, metavar="FILE", help="a class report, and feedback for each student")
    add("--language", metavar="CODE", help="of those pages; default: the course's first")
    add("--roster", type=Path, metavar="FILE", help="a Canvas or Moodle gradebook, to import into")
    add("--column", metavar="TITLE", help="of the marks there; default: the assignment's title")
    add("--force", action="store_true", help="replace files that exist")
    add("--jobs", type=positive, metavar="N", help="students at a time; default: a core each, to 4")
    add("--timeout", type=positive, metavar="SECONDS", help="a try; default: suits this machine")
