"""Run a learner's code, and turn every way in which it can go wrong into a result.

This is for clear messages, not for safety: the browser's sandbox is what contains the code,
and the page is what stops an endless loop.
"""

import io
import linecache
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import FrameType, ModuleType
from typing import NoReturn

FILE_NAME = "your_code.py"
MOST_OUTPUT = 20_000
# Deeper recursion through C, as with functools.cache, overflows the browser's own stack.
MOST_DEPTH = 200
_FATAL = {MemoryError: "memory", RecursionError: "recursion", SystemExit: "exit"}


@dataclass(frozen=True)
class Raised:
    """An exception as a function's answer, in an exercise where raising can be right."""

    error: Exception


@dataclass
class Attempt:
    value: object = None
    printed: str = ""
    error: BaseException | None = None
    fault: str = ""
    """The name of the feedback, where the code broke off for a reason other than its answer."""

    @property
    def traceback(self) -> str:
        return _learners_traceback(self.error) if self.error else ""


class _Halt(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


class TimeUp(BaseException):
    """Raised into a lesson's code on the host. In a browser, the page ends the whole Python."""


def _halt(run: Attempt, fault: str) -> NoReturn:
    run.fault = fault
    raise _Halt


class _Console(io.TextIOBase):
    def __init__(self, run: Attempt) -> None:
        self._run = run

    def write(self, text: str) -> int:
        self._run.printed = (self._run.printed + text[:MOST_OUTPUT])[:MOST_OUTPUT]
        if len(self._run.printed) == MOST_OUTPUT:
            _halt(self._run, "flood")
        return len(text)

    def read(self, size: int | None = -1, /) -> NoReturn:
        _halt(self._run, "input")

    readline = read


@contextmanager
def _contained(run: Attempt, forbidden: Collection[tuple[str, str]]) -> Iterator[None]:
    def watch(frame: FrameType, event: str, _: object) -> None:
        # Seen as it is called, the library is found under any alias.
        name = frame.f_code.co_qualname if event == "call" else ""
        if name in names and (frame.f_globals.get("__name__"), name) in forbidden:
            _halt(run, "library")

    console, names = _Console(run), {name for _, name in forbidden}
    limit, stdin, profile = sys.getrecursionlimit(), sys.stdin, sys.getprofile()
    sys.setrecursionlimit(sum(1 for _ in traceback.walk_stack(None)) + MOST_DEPTH)
    sys.stdin = console
    sys.setprofile(watch if forbidden else None)
    try:
        with redirect_stdout(console), redirect_stderr(console):
            yield
    finally:
        sys.setprofile(profile)
        sys.stdin = stdin
        sys.setrecursionlimit(limit)


def attempt(action: Callable[[], object], forbidden: Collection[tuple[str, str]] = ()) -> Attempt:
    run = Attempt()
    try:
        with _contained(run, forbidden):
            run.value = action()
    except TimeUp:
        raise
    except BaseException as error:
        run.error = error
        run.fault = run.fault or _FATAL.get(type(error), "")
    return run


def load(code: str) -> Attempt:
    """Run the code's top level. The value is its global names."""
    linecache.cache[FILE_NAME] = (len(code), None, code.splitlines(keepends=True), FILE_NAME)
    # A real module, because dataclasses look theirs up by name.
    module = sys.modules["your_code"] = ModuleType("your_code")

    def execute() -> object:
        exec(compile(code, FILE_NAME, "exec", dont_inherit=True), vars(module))
        return vars(module)

    return attempt(execute)


def _learners_traceback(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == FILE_NAME][-4:]
    lines = [f"Line {frame.lineno}, in {frame.name}\n    {frame.line}\n" for frame in own]
    if not isinstance(error, _Halt):
        # Given the frames, Python adds its "Did you mean" to a mistyped name.
        lines += traceback.TracebackException.from_exception(error, limit=0).format_exception_only()
    return "".join(lines).replace(f'  File "{FILE_NAME}", line', "Line")[:2000].rstrip()
