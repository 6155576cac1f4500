"""Find and read what students handed in. Nothing here runs it, or believes its claims."""

import mimetypes
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from whatfits.course.errors import CourseError
from whatfits.course.resources import load_strings
from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Each, Field, Name, Table, Text
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.text import MAX_BYTES
from whatfits.inputs.versions import format_of, open_versioned
from whatfits.lab import progress

_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}
_OTHER_KINDS = {
    b"PK\x03\x04": "It is a zip or an Office file. If it holds submissions, unzip it first.",
    b"%PDF": "It is a PDF, not the file that “Download submission” gives.",
}
_NO_ID = {"", "na", "no", "none", "nil", "null", "noid", "unknown", "notapplicable", "无", "没有"}


def _folded(label: str) -> list[str]:
    return unicodedata.normalize("NFKC", label).casefold().split()


@dataclass(frozen=True)
class Submission:
    lessons: progress.Progress
    name: str = ""
    student_id: str = ""
    saved_at: str = ""
    """In UTC, so that text order is time order."""

    @property
    def _has_id(self) -> bool:
        """What people type when they have none, such as "n/a" or "0", is no ID."""
        typed = "".join(filter(str.isalnum, "".join(_folded(self.student_id))))
        return typed.lstrip("0") not in _NO_ID

    def repeats(self, other: "Submission") -> bool:
        """Whether both are one student's, or one is a copy of the other under a new name."""
        if self._has_id and other._has_id:
            is_same_student = _folded(self.student_id) == _folded(other.student_id)
        else:
            is_same_student = bool(self.name) and _folded(self.name) == _folded(other.name)
        # Without the time, two students who wrote the same answers would look like copies.
        may_be_copy = self.saved_at == other.saved_at and bool(self.saved_at or not self.name)
        return is_same_student or (may_be_copy and self.lessons == other.lessons)


class Unreadable(Exception):
    """Says why a file is no submission."""


class _Claim:
    """Only noted, so a strange value is no reason to refuse the file."""

    def read(self, value: object) -> bool:
        return bool(value)


class _Label:
    def read(self, value: object) -> str:
        text = "" if value is None else str(value) if type(value) is int else value
        return Name(may_be_blank=True).read(text).strip()


class _Time:
    def read(self, value: object) -> str:
        try:
            time = datetime.fromisoformat(str(value))
            time = time.astimezone(UTC) if time.tzinfo else time
        except (ValueError, OverflowError):
            return ""
        return f"{time.replace(tzinfo=None).isoformat(timespec='seconds')}Z"


@dataclass(frozen=True)
class _Known:
    """Passes over what a table does not name, such as a score that someone has typed in."""

    table: Table

    def read(self, value: object) -> dict[str, Any]:
        if isinstance(value, dict):
            value = {name: each for name, each in value.items() if name in self.table.fields}
        return self.table.read(value)


_CLAIMS: dict[str, Field] = dict.fromkeys(("answer", "challenge", "exercise"), _Claim())
_LESSONS = Each(_Known(Table({"code": Text(), **_CLAIMS})))
_HEAD: dict[str, Field] = {"name": _Label(), "student_id": _Label(), "saved_at": _Time()}
_FILE = Table({**_HEAD, "lessons": _LESSONS}, needed=("lessons",))


def load_submission(source: bytes | str) -> Submission:
    """A progress export opens too, as a submission with no name."""
    data = parse_file(source)
    if format_of(data) == progress.FORMAT:
        data = open_versioned(data, progress.FORMAT, progress.VERSION)
    else:
        data = open_versioned(data, progress.SUBMISSION_FORMAT, progress.SUBMISSION_VERSION)
    return Submission(**_Known(_FILE).read(data))


def _other_kind(file: Path, source: bytes) -> str:
    """JSON starts with a bracket, give or take a byte-order mark and a code fence."""
    start = source.lstrip()[:40]
    if not start or (re.search(rb"[{[]", start) and file.suffix.lower() != ".py"):
        return ""
    type = mimetypes.guess_type(file.name)[0] or ""
    what = "an image, " if type.startswith("image/") else "Python code, " * ("python" in type)
    return f"It is the wrong kind of file: {what}not the one that “Download submission” gives."


def read_submission(file: Path) -> Submission:
    try:
        if not file.is_file():  # Opening a pipe would wait for ever.
            raise Unreadable("It is not an ordinary file.")
        with file.open("rb") as stream:
            source = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"It could not be opened: {error.strerror}.") from None
    for start, problem in _OTHER_KINDS.items():
        if source.startswith(start):
            raise Unreadable(problem)
    try:
        return load_submission(source)
    except InputError as error:
        raise Unreadable(_other_kind(file, source) or load_strings().explain(error)) from None


def _files_in(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        parts = file.relative_to(folder).parts
        if not (file.is_dir() or any(part[0] == "." or part in _LITTER for part in parts)):
            yield file


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Every file counts, whatever its name: one that is passed over is a student with no row."""
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise CourseError("there is no such file or folder.", path)
        files += _files_in(path) if path.is_dir() else [path]
    return files
