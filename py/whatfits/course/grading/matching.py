"""Which file is whose. The LMS's name for a file goes before anything that a student typed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from whatfits.course.grading.roster import Roster, Student
from whatfits.course.grading.rows import Row, latest_first


@dataclass
class Matching:
    counted: dict[Student, Row] = field(default_factory=dict)
    """The one file that counts for each student, in the roster's order."""
    by_typing: list[Student] = field(default_factory=list)
    """Those whose file was matched only by what is in it."""
    missing: list[Student] = field(default_factory=list)
    unreadable: dict[Student, Row] = field(default_factory=dict)
    unmatched: dict[Row, str] = field(default_factory=dict)
    """With the reason's name."""


def _words(name: str) -> list[str]:
    """In any order and without accents. Moodle takes an apostrophe out of a file's name."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return sorted(re.sub(r"[^\w\s]", "", re.sub(r"[-,，_]", " ", letters)).split())


def _has_name(student: Student, name: str) -> bool:
    own, given = _words(student.name), _words(name)
    # A Chinese name is typed with no space in it.
    is_joined = len(own) == 2 and given in ([own[0] + own[1]], [own[1] + own[0]])
    return bool(given) and (own == given or is_joined)


def _has_id(student: Student, typed: str) -> bool:
    """A spreadsheet drops the zeros from the front of a number."""
    known = {each.casefold().lstrip("0") for each in student.ids} - {""}
    return unicodedata.normalize("NFKC", typed).casefold().lstrip("0") in known


def _candidates(row: Row, roster: Roster) -> list[Student]:
    students, uploader, typed = roster.students, row.uploader, row.submission
    by_id = [each for each in students if typed and _has_id(each, typed.student_id)]
    if uploader and uploader.lms == roster.lms:
        if students[0].lms_id:
            return [each for each in students if each.lms_id == uploader.id]
        named = [each for each in students if _has_name(each, uploader.name)]
        return [each for each in named if each in by_id] or named
    named = [each for each in students if typed and _has_name(each, typed.name)]
    return [each for each in named if each in by_id] or [*by_id, *named]


def match(rows: Sequence[Row], roster: Roster) -> Matching:
    matching, files = Matching(), {student: list[Row]() for student in roster.students}
    for row in rows:
        if len(found := _candidates(row, roster)) == 1:
            files[found[0]].append(row)
        else:
            matching.unmatched[row] = "several" if found else "nobody"
    for student, own in files.items():
        named = [row for row in own if row.uploader and row.uploader.lms == roster.lms]
        if len({row.uploader.id for row in named if row.uploader}) > 1:
            matching.unmatched |= dict.fromkeys(named, "namesakes")
            own = named = []
        matching.unmatched |= {row: "taken" for row in own if named and row not in named}
        if readable := latest_first(named or own):
            matching.counted[student] = readable[0]
            matching.by_typing += [student] * (not named)
        elif own:
            matching.unreadable[student] = (named or own)[0]
        else:
            matching.missing.append(student)
    return matching
