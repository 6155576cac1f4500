"""Read the class list that an LMS exports, as a spreadsheet may have saved it since."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from whatfits.course.errors import CourseError
from whatfits.course.grading.names import in_any_order, joined, words
from whatfits.inputs.errors import excerpt
from whatfits.inputs.text import MAX_BYTES, MAX_MEGABYTES

MOST_STUDENTS = 20_000
CANVAS, MOODLE, WORKSHEET = "Canvas gradebook", "Moodle gradebook", "Moodle grading worksheet"
# Each kind is known by these headings. The first kind that fits is taken.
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
_TOTALS = re.compile(
    r"((grand|class|overall|group) )?((sub)?totals?|sum|averages?|mean|median|count)"
    r"|[合总總][计計]|平均分?"
)
# Excel saves a long number like this, and its last digits are lost.
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]+")
# The delimiter is sniffed beside one known heading, since titles and names have commas in them.
_KNOWN_HEADING = re.compile(
    r'(?im)(?:^|[,;\t])[ "\xa0]*(?:id|identifier|first\s+name)[ "\xa0]*(?:[,;\t]|$)'
)
_NOT_ENGLISH = re.compile(rb"[^\x01-\x7f]")

Table = list[list[str]]


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    lms_id: str
    """The number in the names of their files. Moodle's gradebook does not have it."""
    ids: Sequence[str]
    """What they may type as their ID: a student number, a login or an email address."""
    cells: Mapping[str, str]
    """By the heading of their column, as `folded` gives it."""
    label: str
    """Their name, with an ID if they have a namesake."""

    @property
    def surname_first(self) -> str:
        """Their name in the order that Canvas writes it."""
        if "lastname" in self.cells:
            return f"{self.cells['lastname']} {self.cells.get('firstname', '')}"
        return self.name

    @property
    def student_number(self) -> str:
        number = self.cells.get("sis user id") or self.cells.get("id number", "")
        return "" if _ROUNDED.fullmatch(number) else number

    @property
    def group(self) -> str:
        return self.cells.get("group", "")


@dataclass(frozen=True)
class Roster:
    file: Path
    kind: str
    headings: Mapping[str, str]
    """Each as it is written, by its folded form."""
    students: Sequence[Student]
    points_possible: Mapping[str, str]
    test_students: Sequence[Student]
    """The account that a teacher uses in Canvas's Student View."""
    encoding: str = ""
    """What it was read as, if that had to be guessed."""

    @property
    def doubts(self) -> Iterator[str]:
        """What a spreadsheet may have spoiled. It goes into the import even if everyone matches."""
        advice = "Export it again, and if Excel saves it, choose “CSV UTF-8”."
        names = [student.name for student in self.students]
        if self.encoding:
            guess = f"is not UTF-8, and was read as {self.encoding}, so a name may be misread"
            samples = [f"“{excerpt(name)}”" for name in names if not name.isascii()][:3]
            yield f"{guess}. Check {', '.join(samples) or 'its headings'}. {advice}"
        if lost := [name for name in names if re.search(r"[?\ufffd]", name)]:
            yield f"has lost letters of names, as in “{excerpt(lost[0])}”. {advice}"
        ids = (student.cells.get(each, "") for student in self.students for each in _OTHER_IDS)
        if rounded := next(filter(_ROUNDED.fullmatch, ids), None):
            problem = f"has IDs that a spreadsheet has rounded, such as “{excerpt(rounded)}”"
            yield f"{problem}, which match nobody. Use the file as the LMS exports it."

    @property
    def lms(self) -> str:
        return self.kind.split()[0].lower()


def folded(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).split()).casefold()


def _student(kind: str, cells: Mapping[str, str], file: Path, line: int) -> Student | None:
    """Returns None for a row of totals."""
    name = " ".join(cells[each] for each in _NAMES if cells.get(each))
    ids = [cells[each] for each in _OTHER_IDS if cells.get(each)]
    ids = [each.removesuffix(".0") for each in ids if not _ROUNDED.fullmatch(each)]
    given = cells["id"] if kind == CANVAS else cells["identifier"] if kind == WORKSHEET else ""
    number = re.fullmatch(r"(?:[^\W\d]+ ?)?([0-9]+)(?:[.,]0)?", given)
    has_login = any(c.isalpha() for each in ids for c in each)
    if _TOTALS.fullmatch(" ".join(words(name or given))) and not has_login:
        return None
    # Totals may have any label. A student has an ID, or at least a first and a last name.
    has_two_names = "," in name or sum(bool(cells.get(each)) for each in _NAMES) > 1
    if not (number or ids or has_two_names or (name and given)):
        return None
    if kind != MOODLE and not number:
        problem = f"“{excerpt(given)}” is not an ID as the LMS writes it. Export the list again."
        raise CourseError(problem, file, line)
    return Student(
        name or given, number[1].lstrip("0") if number else "", ids, cells, name or given
    )


def _test_students(students: Sequence[Student]) -> list[Student]:
    """Canvas names this account in the teacher's language, and always gives it a hashed login."""
    hashed = [each for each in students if re.fullmatch("[0-9a-f]{40}", "".join(each.ids))]
    named = [each for each in students if in_any_order(each.name) == "student test"]
    return named or (hashed if len(hashed) == 1 else [])


def _with_labels(students: Sequence[Student]) -> list[Student]:
    counts = Counter(in_any_order(each.name) for each in students)
    return [
        replace(each, label=f"{each.name} ({next(iter(each.ids), each.lms_id or '?')})")
        if counts[in_any_order(each.name)] > 1
        else each
        for each in students
    ]


def _roster(file: Path, kind: str, table: Table, top: int) -> Roster:
    if len(table) > MOST_STUDENTS:
        raise CourseError(f"this has over {MOST_STUDENTS:,} rows. Export one section.", file)
    names, possible = [*map(folded, table[top])], dict[str, str]()
    students: dict[object, Student] = {}
    lines: dict[str, int] = {}
    for line, row in enumerate(table[top + 1 :], start=top + 2):
        padded = [*map(str.strip, row), *[""] * len(names)]
        # Reversed, so that the first of two columns with the same heading wins.
        cells = dict(reversed([*zip(names, padded, strict=False)]))
        # A note under the list fills one cell, and Canvas's row of posting rules has no name.
        is_listed = sum(map(bool, padded)) > 1 and any(map(cells.get, (*_NAMES, "identifier")))
        if "points possible" in map(folded, row):
            possible = cells
        elif is_listed and row != table[top] and (student := _student(kind, cells, file, line)):
            # Moodle's gradebook has no number, so a repeated row is known by its name and IDs.
            is_known_by_ids = kind == MOODLE and student.ids
            students[(student.name, *student.ids) if is_known_by_ids else line] = student
            if (number := student.lms_id) and lines.setdefault(number, line) != line:
                raise CourseError(f"the ID {number} is listed twice. Export it again.", file, line)
    tests = _test_students([*students.values()]) if kind == CANVAS else []
    if not (real := _with_labels([each for each in students.values() if each not in tests])):
        raise CourseError(f"this {kind} lists no students.", file)
    if kind == MOODLE and not any(each in names for each in MOODLE_KEYS):
        raise CourseError("Moodle needs “Email address” or “ID number” to import grades.", file)
    headings = {name: each.strip() for name, each in zip(names, table[top], strict=True) if name}
    return Roster(file, kind, headings, real, possible, tests)


def _workbook_tables(data: bytes, file: Path) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook  # No other command needs it.

    def as_typed(cell: object) -> str:
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]
    except CalamineError as error:
        raise CourseError(f"this cannot be read as a spreadsheet: {error}.", file) from None
    return [[[*map(as_typed, row)] for row in sheet] for sheet in sheets]


def _encoding(data: bytes, known_names: Iterable[str]) -> str:
    """A few names are too little for chardet to be sure, so those handed in choose its guess."""
    import chardet  # No other command needs it.

    # English words read the same in most encodings, and would drown out the few that tell.
    telling = filter(_NOT_ENGLISH.search, re.split(rb"[\t\n\r ,;]", data))
    guesses = chardet.detect_all(
        b" ".join(telling),
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=MAX_BYTES,
        prefer_superset=True,
    )
    known = " ".join(known_names).casefold()
    unaccented = {word for word in words(known) if len(word) > 2}

    def letters_recognised(encoding: str) -> int:
        found = re.findall(r"\w+", data.decode(encoding, "replace").casefold())
        foreign = [word for word in found if not word.isascii()][:500]
        return sum(len(word) * ((word in known) + (joined(word) in unaccented)) for word in foreign)

    return max((each["encoding"] or "utf-8" for each in guesses), key=letters_recognised)


def _text_tables(text: str, file: Path) -> list[Table]:
    lines = io.StringIO(text, newline=None)
    if not (heading := _KNOWN_HEADING.search(lines.getvalue(), endpos=100_000)):
        return []
    try:
        delimiter = csv.Sniffer().sniff(heading[0], delimiters=",;\t").delimiter
        return [[*csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]]
    except csv.Error as error:
        raise CourseError(f"this cannot be read as a spreadsheet: {error}.", file) from None


def read_roster(file: Path, known_names: Iterable[str] = ()) -> Roster:
    if not file.is_file():
        raise CourseError("there is no such file.", file)
    if file.stat().st_size > MAX_BYTES:
        raise CourseError(f"this is over the limit of {MAX_MEGABYTES} MB.", file)
    data, other_encoding = file.read_bytes(), ""
    if file.suffix.lower() in (".xlsx", ".xls", ".ods"):
        tables = _workbook_tables(data, file)
    else:
        encoding = _encoding(data, known_names)
        tables = _text_tables(data.decode(encoding, "replace"), file)
        if not (data.isascii() or encoding.lower().startswith("utf-")):
            other_encoding = encoding
    for table in tables:
        for top, row in enumerate(table[:20]):  # A title may stand above the headings.
            for kind, needed in _KINDS:
                if needed <= {*map(folded, row)}:
                    return replace(_roster(file, kind, table, top), encoding=other_encoding)
    raise CourseError(
        "no row has the headings of a gradebook: “Student” and “ID” for Canvas, or “First name” "
        "and “Last name” for Moodle. Export it in English, and leave its headings as they are.",
        file,
    )
