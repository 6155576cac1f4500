"""Serve a course while it is being written: rebuild it on a change, and tell the open pages."""

import json
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from whatfits.course.errors import CourseError
from whatfits.course.resources import ASSETS, asset_manifest
from whatfits.course.site.jobs import Jobs, paths_in, times_of
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.publish import Reader, site_reader

_STATUS = "whatfits-preview.json"
_EMPTY_PAGE = b'<!doctype html><meta charset="utf-8"><title>whatfits</title><body></body>'


def _sources(course: Path) -> Iterator[Path]:
    yield course / "course.toml"
    for file in paths_in(course / "lessons"):
        if not any(part.startswith((".", "__")) for part in file.relative_to(course).parts):
            yield file


class Preview:
    """A build that fails leaves the last good one in place, with the error on top of each page."""

    def __init__(self, course: Path, model: SiteModel | None = None) -> None:
        if not course.is_dir():
            raise CourseError("there is no such folder. `whatfits new` makes one.", course)
        self._course, self._model = course, model
        self._script: bytes = (ASSETS / asset_manifest()["preview.js"]["file"]).read_bytes()
        self._numbers = count(int(time.time()))  # A page saved from an earlier run has another.
        self._build: tuple[int, Reader | None] = 0, None
        self._error = ""
        self._seen = times_of(_sources(course))
        self._rebuild()

    def refresh(self) -> None:
        if (state := times_of(_sources(self._course))) != self._seen:
            self._seen = state
            self._rebuild()
            if not self._error:
                print("Rebuilt.", flush=True)

    def file(self, name: str) -> bytes | None:
        number, read = self._build
        if name == _STATUS:
            return json.dumps({"build": number, "error": self._error}).encode()
        if name == "whatfits-preview.js":
            return self._script
        is_page = name.endswith(".html")
        data = read(name) if read else _EMPTY_PAGE if is_page else None
        if not (data and is_page):
            return data
        script = f'<script type="module" src="/whatfits-preview.js?{number}"></script></body>'
        start, _, end = data.rpartition(b"</body>")
        return start + script.encode() + end

    def _rebuild(self) -> None:
        try:
            read = site_reader(self._course, self._model, Jobs.for_command(self._course))
            self._build, self._error = (next(self._numbers), read), ""
        except (CourseError, OSError, ImportError) as error:
            self._error = str(error)
            print(error, file=sys.stderr, flush=True)
