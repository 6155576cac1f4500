"""Run a build's jobs: on every core, and only those whose inputs have changed since the last."""

import hashlib
import io
import os
import pickle
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import jinja2
import markdown_it
import pygments

from whatfits.course.errors import CourseWarning
from whatfits.course.resources import ASSETS, PACKAGE, SITE
from whatfits.course.site.processes import Processes

T = TypeVar("T")
CACHE_FOLDER = ".whatfits_cache"
FEW_JOBS = 8
"""So few are done sooner here than in new processes, which must first import everything."""
MOST_PROCESSES = 8


def paths_in(folder: Path, without: Iterable[Path] = ()) -> Iterator[Path]:
    """All the files and folders below it, also through links. A link may lead in a circle."""
    seen = {each.resolve() for each in without}
    for parent, inner, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            inner.clear()
            continue
        seen.add(real)
        inner[:] = sorted(name for name in inner if name != "__pycache__")
        yield from (Path(parent, name) for name in (*inner, *sorted(names)))


def fingerprint(folders: Iterable[Path], without: Iterable[Path] = ()) -> str:
    """Of the names and contents of all that is in these folders."""
    digest = hashlib.sha256()
    for path in (each for folder in folders for each in paths_in(folder, without)):
        # An editor's own files come and go, and may be locked. A job reports any that it needs.
        with suppress(OSError):
            data = path.read_bytes() if path.is_file() else b""
            digest.update(os.fsencode(path) + hashlib.sha256(data).digest())
    return digest.hexdigest()


def times_of(paths: Iterable[Path]) -> set[tuple[Path, int, int]]:
    """Unlike a fingerprint, it also shows an edit that was undone."""
    times = set()
    for path in paths:
        # An editor may save by replacing a file, which is then gone for a moment.
        with suppress(OSError):
            status = path.stat()
            times.add((path, status.st_mtime_ns, status.st_size))
    return times


@cache
def _program() -> str:
    """All that a job depends on besides its arguments."""
    files = fingerprint([PACKAGE, SITE], without=[ASSETS, SITE / "lessons"])
    libraries = jinja2.__version__, markdown_it.__version__, pygments.__version__
    return " ".join([files, sys.version, *libraries])


def _perform(job: Callable[[], T]) -> tuple[T, list[str]]:
    """Its warnings go with its result, so that a later build can repeat them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CourseWarning)
        return job(), [str(each.message) for each in caught if each.category is CourseWarning]


class Jobs:
    """A job is a `partial` of a module's function, and must read only what its arguments name.

    With no `folder`, nothing is kept, and every job runs.
    """

    def __init__(self, folder: Path | None = None, *, is_parallel: bool = False) -> None:
        self._folder = folder
        self._cores = min(os.cpu_count() or 1, MOST_PROCESSES) if is_parallel else 1
        self._processes: Processes | None = None

    @classmethod
    def for_command(cls, course: Path | None) -> "Jobs":
        # A wheel's built-in course is never edited, and its folder is not ours to write in.
        is_installed = course is None and SITE.is_relative_to(PACKAGE)
        return cls(
            None if is_installed else (course or SITE.parent) / CACHE_FOLDER, is_parallel=True
        )

    def run(
        self, jobs: Mapping[str, Callable[[], T]], may_keep: Callable[[str], bool] = lambda _: True
    ) -> dict[str, T]:
        """The cache holds one result for each name, so it does not grow as a lesson is edited."""
        keys = {name: self._key(job) for name, job in jobs.items()}
        done = {name: kept for name in jobs if (kept := self._load(name, keys[name]))}
        missing = [name for name in jobs if name not in done]
        results = self._results([partial(_perform, jobs[name]) for name in missing])
        for name, result in zip(missing, results, strict=True):
            done[name] = result
            if self._folder and may_keep(name):
                self._store(self._folder / name, keys[name], result)
        for name in jobs:
            for message in done[name][1]:
                warnings.warn(message, CourseWarning, stacklevel=1)
        return {name: done[name][0] for name in jobs}

    def close(self) -> None:
        if self._processes:
            self._processes.close()
            self._processes = None

    def _results(self, jobs: list[Callable[[], T]]) -> Iterator[T]:
        if not self._processes and self._cores > 1 and len(jobs) > FEW_JOBS:
            self._processes = Processes(self._cores)
        return self._processes.results(jobs) if self._processes else (job() for job in jobs)

    def _key(self, job: Callable[[], object]) -> bytes:
        if not self._folder:
            return b""
        pickler = pickle.Pickler(pickled := io.BytesIO())
        pickler.fast = True  # Otherwise two equal strings and one string used twice would differ.
        pickler.dump(job)
        return hashlib.sha256(_program().encode() + pickled.getvalue()).digest()

    def _load(self, name: str, key: bytes) -> Any:
        if not self._folder:
            return None
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            kept = (self._folder / name).read_bytes()
            return pickle.loads(kept[len(key) :]) if kept.startswith(key) else None

    @staticmethod
    def _store(file: Path, key: bytes, result: object) -> None:
        # A course in a folder that cannot be written to is only slower to build again.
        with suppress(OSError):
            file.parent.mkdir(exist_ok=True)
            file.with_name(".gitignore").write_text("*\n", encoding="utf-8")
            part = file.with_name(f"{os.getpid()}.part")
            part.write_bytes(key + pickle.dumps(result))
            part.replace(file)
