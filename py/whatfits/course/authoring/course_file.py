"""A lesson's text file, and errors that point to a line in it."""

import ctypes
import io
import re
import threading
import traceback
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whatfits.course.errors import CourseError
from whatfits.course.resources import load_strings, tomllib
from whatfits.inputs.errors import InputError
from whatfits.inputs.text import decode
from whatfits.lab.exercise.running import FILE_NAME, TimeUp

MOST_SECONDS = 30


@contextmanager
def _time_limit() -> Iterator[None]:
    """Raise TimeUp in this thread when it runs for too long, though not during a call into C.

    A second thread does the interrupting, because Windows has no signal for it.
    """
    thread, is_done = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def interrupt() -> None:
        wait: float = MOST_SECONDS
        while not is_done.wait(wait):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TimeUp))
            wait = 1  # Again, in case a bare `except` has swallowed it.

    threading.Thread(target=interrupt, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()


@dataclass(frozen=True)
class CourseFile:
    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> "CourseFile":
        try:
            return cls(path, io.StringIO(decode(path.read_bytes()), newline=None).read())
        except FileNotFoundError:
            raise CourseError("a lesson needs this file. Create it.", path) from None
        except InputError as error:
            raise CourseError(load_strings().explain(error), path) from None

    def error(self, problem: str, *near: str) -> CourseError:
        """An error on the line reached by finding each of `near` after the one before."""
        position, searched = 0, self.text
        if self.path.suffix == ".toml":  # A comment may mention the key that it is about.
            searched = re.sub(r"(?m)^[ \t]*#.*", lambda comment: " " * len(comment[0]), searched)
        for text in near:
            whole_word = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
            if found := whole_word.search(searched, position):
                position = found.start()
        return CourseError(problem, self.path, self.text.count("\n", 0, position) + 1)

    def toml(self, text: str, first_line: int = 1) -> dict[str, Any]:
        try:
            return tomllib.loads("\n" * (first_line - 1) + text)
        except RecursionError:
            problem = "this TOML is nested too deeply. Check its brackets."
            raise CourseError(problem, self.path, first_line) from None
        except tomllib.TOMLDecodeError as error:
            found = re.search(r"line (\d+), column (\d+)", str(error))
            line, advice = int(found[1]) if found else first_line, "Check the quotes and brackets."
            at = text.split("\n")[line - first_line][int(found[2]) - 1 :][:1] if found else ""
            if not at.isascii():  # A word processor or a web page put it there, and it looks right.
                name = unicodedata.name(at, ascii(at)).lower()
                advice = f"Type a plain character in place of the {name}."
            problem = f"this is not valid TOML: {error}. {advice}"
            raise CourseError(problem, self.path, line) from None

    def versioned_toml(self, what: str, newest: int) -> dict[str, Any]:
        """Refuse a newer format first, so that its new keys are not reported as mistakes."""
        data = self.toml(self.text)
        if isinstance(data.get("format"), int) and data["format"] > newest:
            raise self.error(f"this {what} needs a newer whatfits. Upgrade it.", "format")
        return data

    @contextmanager
    def checking(self, *within: str) -> Iterator[None]:
        """Turns a problem with a value into an error on its line."""
        try:
            yield
        except InputError as error:
            problem = load_strings().explain(error)
            if isinstance(line := error.values.get("line"), int):
                raise CourseError(problem, self.path, line) from None
            named = [str(error.values[key]) for key in ("name", "key") if key in error.values]
            path = [part for part in error.where.split(".") if part and not part.isdecimal()]
            raise self.error(problem, *within, *path, *named) from None

    @contextmanager
    def running(self, learners: "CourseFile | None" = None) -> Iterator[None]:
        """Turns an exception or a hang in this Python file into an error on its line.

        `learners` is the file that stands for a learner's code meanwhile.
        """
        try:
            with _time_limit():
                yield
        except TimeUp as error:
            files = {str(self.path): self, FILE_NAME: learners or self}
            frames = traceback.extract_tb(error.__traceback__)
            places = [(files[f.filename].path, f.lineno) for f in frames if f.filename in files]
            problem = f"this ran for {MOST_SECONDS} seconds. Look for a loop that never ends."
            raise CourseError(problem, *(places or [(self.path, 1)])[-1]) from None
        except CourseError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            line = error.lineno if isinstance(error, SyntaxError) else (lines or [1])[-1]
            raise CourseError(f"{type(error).__name__}: {error}", self.path, line) from None
