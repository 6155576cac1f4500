"""Run a build's jobs: on every core, and only those whose inputs have changed since the last."""

import hashlib
import io
import multiprocessing
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import jinja2
import markdown_it
import pygments

from whatfits.course.errors import CourseWarning
from whatfits.course.resources import ASSETS, PACKAGE, SITE

T = TypeVar("T")
CACHE_FOLDER = ".whatfits_cache"
FEW_JOBS = 8
"""So few are done sooner here than in new processes, which must first import everything."""
MOST_PROCESSES = 8


def fingerprint(folders: Iterable[Path], without: Iterable[Path] = ()) -> str:
    """Of the names and contents of all the files in these folders."""
    digest, skipped = hashlib.sha256(), {*without}
    for top in folders:
        for folder, inner, names in os.walk(top, followlinks=True):
            inner[:] = sorted(n for n in inner if n != "__pycache__")
            inner[:] = [name for name in inner if Path(folder, name) not in skipped]
            # An editor's lock file may be a link to nothing.
            for file in filter(Path.is_file, (Path(folder, name) for name in sorted(names))):
                digest.update(os.fsencode(file) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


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
        self._processes = min(os.cpu_count() or 1, MOST_PROCESSES) if is_parallel else 1
        self._pool: ProcessPoolExecutor | None = None

    @classmethod
    def for_command(cls, course: Path | None) -> "Jobs":
        # A wheel's built-in course is never edited, and its folder is not ours to write in.
        is_installed = course is None and SITE.is_relative_to(PACKAGE)
        return cls(
            None if is_installed else (course or SITE.parent) / CACHE_FOLDER, is_parallel=True
        )

    def run(self, jobs: Mapping[str, Callable[[], T]]) -> dict[str, T]:
        """The cache holds one result for each name, so it does not grow as a lesson is edited."""
        keys = {name: self._key(job) for name, job in jobs.items()}
        done = {name: kept for name in jobs if (kept := self._load(name, keys[name]))}
        missing = [name for name in jobs if name not in done]
        results = self._mapper(len(missing))(_perform, [jobs[name] for name in missing])
        for name, result in zip(missing, results, strict=True):
            done[name] = result
            self._store(name, keys[name], result)
        for name in jobs:
            for message in done[name][1]:
                warnings.warn(message, CourseWarning, stacklevel=1)
        return {name: done[name][0] for name in jobs}

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _mapper(self, count: int) -> Callable[..., Iterable[Any]]:
        if not self._pool and self._processes > 1 and count > FEW_JOBS:
            # A server has threads, which a fork would break. Ctrl+C is for this process to handle.
            context, quiet = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
            self._pool = ProcessPoolExecutor(self._processes, context, signal.signal, quiet)
        return self._pool.map if self._pool else map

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

    def _store(self, name: str, key: bytes, result: object) -> None:
        if self._folder:
            # A course in a folder that cannot be written to is only slower to build again.
            with suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                (self._folder / ".gitignore").write_text("*\n", encoding="utf-8")
                part = self._folder / f"{os.getpid()}.part"
                part.write_bytes(key + pickle.dumps(result))
                part.replace(self._folder / name)
