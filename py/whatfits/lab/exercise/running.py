"""Run a learner's code, and turn every way in which it can go wrong into a result.

This is for clear messages, not for safety: the browser's sandbox is what contains the code,
and the page is what stops an endless loop.
"""

import io
import linecache
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from inspect import unwrap
from types import FrameType, FunctionType, ModuleType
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
        self.run = run

    def write(self, text: str) -> int:
        self.run.printed = (self.run.printed + text[:MOST_OUTPUT])[:MOST_OUTPUT]
        if len(self.run.printed) == MOST_OUTPUT:
            _halt(self.run, "flood")
        return len(text)

    def read(self, size: int | None = -1, /) -> NoReturn:
        _halt(self.run, "input")

    readline = read


def _trap(*arguments: object, __halt: Callable[[], None], **keywords: object) -> None:
    __halt()


def _stop_at_the_library() -> None:
    if isinstance(console := sys.stdin, _Console):
        _halt(console.run, "library")
    raise _Halt


@contextmanager
def forbidding(functions: Collection[tuple[str, str]]) -> Iterator[None]:
    """By their modules and names. Their very code is replaced, so no alias gets round it."""
    found = (reduce(getattr, name.split("."), import_module(home)) for home, name in functions)
    trapped = {each for each in map(unwrap, found) if isinstance(each, FunctionType)}  # type: ignore[arg-type]
    before = [(each, each.__code__, each.__kwdefaults__) for each in trapped]
    for each, code, _ in before:
        each.__code__ = _trap.__code__.replace(co_freevars=code.co_freevars)
        each.__kwdefaults__ = {"__halt": _stop_at_the_library}
    try:
        yield
    finally:
        for each, code, defaults in before:
            each.__code__, each.__kwdefaults__ = code, defaults


def _depth(frame: FrameType | None) -> int:
    depth = 0
    while frame:
        frame, depth = frame.f_back, depth + 1
    return depth


def attempt(action: Callable[[], object]) -> Attempt:
    run, limit = Attempt(), sys.getrecursionlimit()
    streams = sys.stdin, sys.stdout, sys.stderr
    try:
        sys.setrecursionlimit(_depth(sys._getframe()) + MOST_DEPTH)
        sys.stdin = sys.stdout = sys.stderr = _Console(run)
        try:
            run.value = action()
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
            sys.setrecursionlimit(limit)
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
