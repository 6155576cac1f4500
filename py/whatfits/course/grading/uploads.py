"""The files that students handed in: loose, in folders, or in the zip that an LMS gives."""

import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from whatfits.course.errors import CourseError
from whatfits.inputs.text import MAX_BYTES

MOST_FILES = 20_000
MOST_MEGABYTES = 500
MOST_NESTED_ZIPS = 2
_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}
_HAS_PASSWORD, _HAS_UTF8_NAME = 0x1, 0x800

# Moodle (mod/assign/classes/downloader.php) names a folder, or starts a file's name, like this:
#     Ann Lee_12_assignsubmission_file    The number is a participant's, or a group's.
#     Default group_assignsubmission_file
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_")

# Canvas (content_zipper.rb and quiz_submission_zipper.rb) names a file in one of these ways:
#     leeann_LATE_101_9001_work.json      The name may be a group's, and the number one member's.
#     LATE_anon_Pz81a_9001_work.json      Graded anonymously.
#     lee_ann101_question_7001_9001_work.json
# What follows the attachment's number, 9001 here, is the student's own choice.
_LATE = r"(?P<late>(?:LATE|late)_)?"
_ATTACHMENT = r"(?:[1-9][0-9]*_|(?:text|link)(?:-[0-9]+)?\.html$)"
_CANVAS_ANONYMOUS = re.compile(rf"{_LATE}anon_(?P<id>[A-Za-z0-9]{{5}})_{_ATTACHMENT}")
_CANVAS_QUIZ = re.compile(r"(?P<name>[-a-z0-9_]*?)(?P<id>[0-9]+)_question_[0-9]+_[0-9]+_")
_CANVAS = re.compile(rf"(?P<name>[^ .]*?)_{_LATE}(?P<id>[1-9][0-9]*)_{_ATTACHMENT}")
_DATE = re.compile(r"(?:20\d\d_[01]?\d_[0-3]?\d|[0-3]?\d_[0-3]?\d_20\d\d)(?!\d)")


class Uploader(NamedTuple):
    """Whose file it is, by its name. A student can give a file such a name by chance."""

    kind: str
    """One of "moodle", "canvas", "canvas quiz" and "canvas anonymous"."""
    id: str
    name: str
    is_late: bool = False

    @property
    def lms(self) -> str:
        return self.kind.split()[0]


class HandedIn(NamedTuple):
    file: Path
    data: bytes = b""
    problem: str = ""
    """Why there is no data."""
    uploader: Uploader | None = None


def uploader_of(file: Path) -> Uploader | None:
    for part in file.parts:
        if found := _MOODLE.match(part):
            return Uploader("moodle", found["id"] or "", found["name"])
    name = file.name[:300]
    if found := _CANVAS_ANONYMOUS.match(name):
        return Uploader("canvas anonymous", f"anon_{found['id']}", "", bool(found["late"]))
    quiz, found = _CANVAS_QUIZ.match(name), _CANVAS.match(name)
    # If both fit, the one that ends first is Canvas's, since the student chose the name's end.
    if quiz and not (found and found.end() < quiz.end()):
        return Uploader("canvas quiz", quiz["id"], quiz["name"])
    if found and not _DATE.match(name, found.start("id")):
        return Uploader("canvas", found["id"], found["name"], bool(found["late"]))
    return None


def _is_litter(parts: Sequence[str]) -> bool:
    return any((part[0] == "." and part != "..") or part in _LITTER for part in parts)


def _is_zip(file: Path) -> bool:
    return file.suffix.lower() == ".zip"


def _loose(file: Path) -> HandedIn:
    try:
        if not file.is_file():  # Opening a pipe would wait for ever.
            return HandedIn(file, problem="It is not an ordinary file.")
        with file.open("rb") as stream:
            return HandedIn(file, stream.read(MAX_BYTES + 1))
    except OSError as error:
        return HandedIn(file, problem=f"It could not be opened: {error.strerror}.")


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, file: Path) -> HandedIn:
    if entry.flag_bits & _HAS_PASSWORD:
        return HandedIn(file, problem="It needs a password. Unzip it first.")
    try:
        with archive.open(entry) as stream:
            return HandedIn(file, stream.read(MAX_BYTES + 1))
    except Exception:  # Each way of compressing has errors of its own.
        return HandedIn(file, problem="It is damaged inside the zip. Download that again.")


def _path_of(entry: zipfile.ZipInfo) -> Sequence[str]:
    name = entry.filename
    if not entry.flag_bits & _HAS_UTF8_NAME:  # Many programs write UTF-8, and do not say so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = name.replace("\\", "/")
    return () if name.endswith("/") else PurePosixPath(name.lstrip("/")).parts


def _zipped(source: Path | io.BytesIO, path: Path, most_bytes: int) -> Iterator[HandedIn]:
    """Read in memory. Nothing is unpacked, so no name in it can lead anywhere."""
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise CourseError("this zip is damaged or incomplete. Download it again.", path) from None
    with archive:
        entries = sorted(archive.infolist(), key=lambda each: each.filename)
        named = [(each, _path_of(each)) for each in entries]
        named = [(entry, parts) for entry, parts in named if parts and not _is_litter(parts)]
        if len(named) > MOST_FILES:
            raise CourseError(f"this has {len(named):,} files, of at most {MOST_FILES:,}.", path)
        if sum(entry.file_size for entry, _ in named) > most_bytes:
            problem = f"this unpacks to over {most_bytes >> 20} MB. Unzip it, and name the folder."
            raise CourseError(problem, path)
        yield from (_member(archive, entry, path.joinpath(*parts)) for entry, parts in named)


def _opened(upload: HandedIn, outer: Uploader | None = None, depth: int = 0) -> Iterator[HandedIn]:
    """Yields the file with its uploader or, if it is a student's own zip, the files in it."""
    upload = upload._replace(uploader=outer or uploader_of(upload.file))
    if upload.problem or not _is_zip(upload.file) or depth == MOST_NESTED_ZIPS:
        yield upload
        return
    try:
        inside = [*_zipped(io.BytesIO(upload.data), upload.file, MAX_BYTES)]
    except CourseError:
        yield upload._replace(problem="This zip is damaged or too large. Unzip it first.")
        return
    # A zip inside a zip is opened only if it is alone there, so that the work cannot multiply.
    if len(inside) > 1 and (upload.uploader or depth):
        inside = [each for each in inside if each.file.suffix.lower() in (".json", ".txt")]
    if not inside:
        yield upload._replace(problem="This zip lacks the file that “Download submission” gives.")
    for each in inside:
        yield from _opened(each, upload.uploader, depth + 1)


def find_uploads(paths: Iterable[Path], but_for: Iterable[Path] = ()) -> Iterator[HandedIn]:
    """Yields files of every kind, since skipping one would hide that its student handed it in."""
    others = {os.path.realpath(each) for each in but_for}
    for path in paths:
        if not path.exists():
            raise CourseError("there is no such file or folder.", path)
        if _is_zip(path) and path.is_file():
            for member in _zipped(path, path, MOST_MEGABYTES * 2**20):
                yield from _opened(member, uploader_of(member.file) or uploader_of(path))
            continue
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            is_ours = not others.isdisjoint(map(os.path.realpath, (file, file.parent)))
            if not (file.is_dir() or is_ours or _is_litter(file.relative_to(path).parts)):
                yield from _opened(_loose(file))
