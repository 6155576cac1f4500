"""Read the class list that an LMS exports, as a spreadsheet may have saved it since."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from whatfits.course.errors import CourseError
from whatfits.inputs.errors import excerpt

MOST_STUDENTS = 20_000
CANVAS, MOODLE, WORKSHEET = "Canvas gradebook", "Moodle gradebook", "Moodle grading worksheet"
# The columns by which each kind is known. They come before its other columns of the same name.
_KINDS = [
    (WORKSHEET, {"identifier", "grade"}),
    (CANVAS, {"student", "id"}),
    (CANVAS, {"lastname", "firstname", "id"}),
    (MOODLE, {"first name", "last name"}),
    (MOODLE, {"first name", "surname"}),
]
_NAMES = ("student", "full name", "first name", "firstname", "last name", "lastname", "surname")
MOODLE_KEYS = ("email address", "id number", "username")
_OTHER_IDS = ("sis user id", "sis login id", *MOODLE_KEYS)

Table = list[list[str]]


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    lms_id: str
    """The number in the names of their files. Moodle's gradebook does not have it."""
    ids: Sequence[str]
    cells: Mapping[str, str]
    """By the heading of their column, as `_folded` gives it."""


@dataclass(frozen=True)
class Roster:
    file: Path
    kind: str
    headings: Mapping[str, str]
    """Each as it is written, by its folded form."""
    students: Sequence[Student]
    points_possible: Mapping[str, str]

    @property
    def lms(self) -> str:
        return self.kind.split()[0].lower()


def _folded(heading: str) -> str:
    return " ".join(heading.split()).casefold()


def _student(kind: str, cells: Mapping[str, str], file: Path, line: int) -> Student:
    name = " ".join(cells[each] for each in _NAMES if cells.get(each))
    given = cells["id"] if kind == CANVAS else cells["identifier"] if kind == WORKSHEET else ""
    number = re.fullmatch(r"(?:[^\W\d]+ ?)?([0-9]+)(?:[.,]0)?", given)
    if kind != MOODLE and not number:
        problem = f"“{excerpt(given)}” is not an ID as the LMS writes it. Export the list again."
        raise CourseError(problem, file, line)
    ids = [cells[each] for each in _OTHER_IDS if cells.get(each)]
    return Student(name or given, number[1].lstrip("0") if number else "", ids, cells)


def _roster(file: Path, kind: str, table: Table, top: int) -> Roster:
    if len(table) > MOST_STUDENTS:
        raise CourseError(f"this has over {MOST_STUDENTS:,} rows. Export one section.", file)
    names, students, possible = [*map(_folded, table[top])], list[Student](), dict[str, str]()
    lines: dict[str, int] = {}
    for line, row in enumerate(table[top + 1 :], start=top + 2):
        cells = dict(
            reversed([*zip(names, [*map(str.strip, row), *[""] * len(names)], strict=False)])
        )
        filled = [each for each in row if each.strip()]
        if "points possible" in map(_folded, row):
            possible = cells
        # A note or a total under the list is no student, and nor is Canvas's row of posting rules.
        elif len(filled) > 1 and any(map(cells.get, (*_NAMES, "identifier"))) and row != table[top]:
            students.append(_student(kind, cells, file, line))
            if (number := students[-1].lms_id) and lines.setdefault(number, line) != line:
                raise CourseError(f"the ID {number} is listed twice. Export it again.", file, line)
    if not students:
        raise CourseError(f"this {kind} lists no students.", file)
    if kind == MOODLE and not any(each in names for each in MOODLE_KEYS):
        raise CourseError("Moodle needs “Email address” or “ID number” to import grades.", file)
    headings = {name: each.strip() for name, each in zip(names, table[top], strict=True) if name}
    return Roster(file, kind, headings, students, possible)


def read_roster(file: Path) -> Roster:
    from whatfits.course.grading.sheets import tables_in  # No other command needs its libraries.

    for table in tables_in(file):
        for top, row in enumerate(table[:20]):  # A title may stand above the headings.
            for kind, needed in _KINDS:
                if needed <= {*map(_folded, row)}:
                    return _roster(file, kind, table, top)
    raise CourseError(
        "no row has the headings of a gradebook: “Student” and “ID” for Canvas, or “First name” "
        "and “Last name” for Moodle. Export it in English, and leave its headings as they are.",
        file,
    )
