"""The files that students handed in: loose, in folders, or in the zip that an LMS gives."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from whatfits.course.errors import CourseError
from whatfits.inputs.text import MAX_BYTES

MOST_FILES = 2000
MOST_MEGABYTES = 500
_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}
# The first match is the LMS's own. What follows it, the student chose.
_CANVAS = re.compile(r"(\w*?)_(?:(LATE|late)_)?(\d+)_(?:\d+_|(?:text|link)\.html$)")
_MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")


class Uploader(NamedTuple):
    """Whose file it is, by the name that the LMS gave it."""

    lms: str
    id: str
    name: str
    is_late: bool = False


class HandedIn(NamedTuple):
    file: Path
    data: bytes = b""
    problem: str = ""
    """Why there is no data."""

    @property
    def uploader(self) -> Uploader | None:
        for part in self.file.parts:
            if found := _MOODLE.match(part):
                return Uploader("moodle", found[2], found[1])
        found = _CANVAS.match(self.file.name)
        return found and Uploader("canvas", found[3], found[1], bool(found[2]))


def _is_litter(parts: Sequence[str]) -> bool:
    return any((part[0] == "." and part != "..") or part in _LITTER for part in parts)


def _loose(file: Path) -> HandedIn:
    try:
        if not file.is_file():  # Opening a pipe would wait for ever.
            return HandedIn(file, problem="It is not an ordinary file.")
        with file.open("rb") as stream:
            return HandedIn(file, stream.read(MAX_BYTES + 1))
    except OSError as error:
        return HandedIn(file, problem=f"It could not be opened: {error.strerror}.")


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, file: Path) -> HandedIn:
    if entry.flag_bits & 1:
        return HandedIn(file, problem="It needs a password. Unzip the download first.")
    try:
        with archive.open(entry) as stream:
            return HandedIn(file, stream.read(MAX_BYTES + 1))
    except Exception:  # Each way of compressing has errors of its own.
        return HandedIn(file, problem="It is damaged inside the zip. Download that again.")


def _zipped(path: Path) -> Iterator[HandedIn]:
    """Read in memory. Nothing is unpacked, so no name in it can lead anywhere."""
    too_large = (
        f"this is over {MOST_MEGABYTES} MB, packed or unpacked. Unzip it, and name the folder."
    )
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise CourseError(too_large, path)
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise CourseError("this zip is damaged or incomplete. Download it again.", path) from None
    with archive:
        named = [
            (each, PurePosixPath(each.filename.replace("\\", "/").lstrip("/")).parts)
            for each in sorted(archive.infolist(), key=lambda each: each.filename)
            if not each.filename.endswith(("/", "\\"))
        ]
        named = [(entry, parts) for entry, parts in named if parts and not _is_litter(parts)]
        if len(named) > MOST_FILES:
            raise CourseError(f"this has {len(named):,} files, of at most {MOST_FILES:,}.", path)
        if sum(entry.file_size for entry, _ in named) > MOST_MEGABYTES * 2**20:
            raise CourseError(too_large, path)
        yield from (_member(archive, entry, path.joinpath(*parts)) for entry, parts in named)


def find_uploads(paths: Iterable[Path], but_for: Iterable[Path] = ()) -> Iterator[HandedIn]:
    """Every file counts, whatever its name: one that is passed over is a student with no row."""
    others = {os.path.realpath(each) for each in but_for}
    for path in paths:
        if not path.exists():
            raise CourseError("there is no such file or folder.", path)
        if path.suffix.lower() == ".zip" and path.is_file():
            yield from _zipped(path)
            continue
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            is_ours = not others.isdisjoint(map(os.path.realpath, (file, file.parent)))
            if not (file.is_dir() or is_ours or _is_litter(file.relative_to(path).parts)):
                yield _loose(file)
