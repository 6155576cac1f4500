"""The marks, as the file that Canvas or Moodle imports."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from whatfits.course.errors import CourseError
from whatfits.course.grading.homework import in_figures
from whatfits.course.grading.roster import CANVAS, MOODLE_KEYS, WORKSHEET, Roster, Student, folded
from whatfits.course.grading.spreadsheet import as_csv
from whatfits.inputs.errors import excerpt

# Canvas finds these by their places, so this is their order. It needs the first two and the last.
_CANVAS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_WORKSHEET = ("identifier", "full name", "last modified (grade)")


class Column(NamedTuple):
    heading: str
    out_of: float


def _number(text: str, roster: Roster) -> float:
    """Read "1,000.00", "1.000,00" or "50,00". What is no number gives 0."""
    text = re.sub(r"[\s'’]", "", text)
    # Canvas writes two decimals at most, so three digits are thousands. Moodle never groups digits.
    grouped = re.fullmatch(r"([1-9][0-9]{0,2}(?:[.,][0-9]{3}){1,2})([.,][0-9]{1,2})?", text)
    if grouped and (grouped[2] or roster.kind == CANVAS):
        text = re.sub("[.,]", "", grouped[1]) + (grouped[2] or "")
    return float(text.replace(",", ".")) if re.fullmatch(r"[0-9]{1,9}([.,][0-9]+)?", text) else 0


def _scaled(heading: str, maximum: str, roster: Roster) -> Column:
    if not (out_of := _number(maximum, roster)):
        has = f"a maximum of “{excerpt(maximum)}”" if maximum else "no maximum"
        problem = f"the column “{heading}” has {has}. Give it points in the LMS, and export again."
        raise CourseError(problem, roster.file)
    return Column(heading, out_of)


def column_for(roster: Roster, title: str, out_of: float) -> Column:
    """The LMS's own, with its own maximum, if it has one of this title. Otherwise a new one."""
    if roster.kind == WORKSHEET:
        return _scaled("Grade", roster.students[0].cells.get("maximum grade", ""), roster)
    own = re.compile(rf"{re.escape(folded(title))}( \([0-9]+\))?")
    found = [name for name in roster.headings if roster.kind == CANVAS and own.fullmatch(name)]
    if len(found) > 1:
        problem = f"several columns are called “{title}”. Give --column one's whole heading."
        raise CourseError(problem, roster.file)
    if not found:
        return Column(title, out_of)
    return _scaled(roster.headings[found[0]], roster.points_possible.get(found[0], ""), roster)


def gradebook(roster: Roster, column: Column, shares: Mapping[Student, float]) -> bytes:
    """A student with no mark gets no row, since an empty cell would erase a mark in the LMS."""
    if roster.kind == CANVAS:
        lines: list[list[str]] = [[*_CANVAS, column.heading]]
        lines.append(["Points Possible", *[""] * (len(_CANVAS) - 1), in_figures(column.out_of)])
        starts = [
            [s.name, s.lms_id, *(s.cells.get(n.casefold(), "") for n in _CANVAS[2:])]
            for s in shares
        ]
    else:
        wanted = (
            _WORKSHEET
            if roster.kind == WORKSHEET
            else ("first name", "last name", "surname", *MOODLE_KEYS)
        )
        names = [name for name in wanted if name in roster.headings]
        lines = [[*(roster.headings[name] for name in names), column.heading]]
        starts = [[student.cells[name] for name in names] for student in shares]
    marks = (in_figures(share * column.out_of) for share in shares.values())
    return as_csv(
        [*lines, *([*start, mark] for start, mark in zip(starts, marks, strict=True))]
    ).encode()
