"""Run a learner's code, and turn every way in which it can go wrong into a result.

This is for clear messages, not for safety: the browser's sandbox is what contains the code,
and the page is what stops an endless loop.
"""

import io
import linecache
import sys
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, reduce
from importlib import import_module
from inspect import unwrap
from types import FrameType, FunctionType, ModuleType
from typing import Any, NoReturn

from whatfits.lab.exercise.values import LESSON_MODULE

FILE_NAME = "your_code.py"
FAULTS = ("library", "flood", "input", "memory", "recursion", "exit")
MOST_OUTPUT = 20_000
MOST_SHOWN_OUTPUT = 3000
MOST_TRACEBACK = 2000
# Deeper recursion through C, as with functools.cache, overflows the browser's own stack.
MOST_DEPTH = 200
_FATAL = {MemoryError: "memory", RecursionError: "recursion", SystemExit: "exit"}


@dataclass(frozen=True)
class Raised:
    """An exception as a function's answer, in an exercise where raising can be right."""

    error: Exception


@dataclass(frozen=True)
class Notes:
    """What comes with an answer. The texts are only ever shown."""

    printed: str = ""
    traceback: str = ""
    fault: str = ""
    """One of FAULTS, if the code broke off for a reason other than its answer."""


@dataclass
class Attempt:
    value: object = None
    printed: str = ""
    error: BaseException | None = None
    fault: str = ""

    @property
    def notes(self) -> Notes:
        traceback = _learners_traceback(self.error) if self.error else ""
        return Notes(clipped(self.printed), traceback, self.fault)


class Broken(BaseException):
    """Ends a lesson's checks, because the code broke off or its Python answered nonsense."""

    def __init__(self, notes: Notes) -> None:
        self.notes = notes


class Halt(BaseException):
    """Ends the code. It is no Exception, so that a learner's `except Exception` lets it through."""


class TimeUp(BaseException):
    """Raised into a lesson's code on the host. In a browser, the page ends the whole Python."""


def clipped(printed: str) -> str:
    return printed if len(printed) <= MOST_SHOWN_OUTPUT else printed[:MOST_SHOWN_OUTPUT] + "…"


def listed(value: object) -> object:
    """A generator is as good an answer as the list of what it yields."""
    return list(value) if isinstance(value, Iterator) else value


def parameters_of(function: object) -> tuple[str, ...]:
    code = function.__code__ if isinstance(function, FunctionType) else None
    return code.co_varnames[: code.co_argcount] if code else ()


def halt_despite_except() -> NoReturn:
    """A loop that retries with a bare `except` swallows a Halt, so its next line raises too."""

    def on_next_line(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise Halt
        return on_next_line

    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_filename == FILE_NAME:
            frame.f_trace = on_next_line
    sys.settrace(lambda *_: None)
    raise Halt


def _halt(run: Attempt, fault: str) -> NoReturn:
    run.fault = fault
    raise Halt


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
    raise Halt


@contextmanager
def forbidding(functions: Collection[tuple[str, str]]) -> Iterator[None]:
    """Each is a module and a name. Its very code is replaced, so no alias gets round the ban."""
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
    run, limit, tracer = Attempt(), sys.getrecursionlimit(), sys.gettrace()
    streams = sys.stdin, sys.stdout, sys.stderr
    try:
        sys.setrecursionlimit(_depth(sys._getframe()) + MOST_DEPTH)
        sys.stdin = sys.stdout = sys.stderr = _Console(run)
        try:
            run.value = action()
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
            sys.setrecursionlimit(limit)
            if sys.gettrace() is not tracer:
                sys.settrace(tracer)
    except TimeUp:
        raise
    except BaseException as error:
        run.error = error
        run.fault = run.fault or _FATAL.get(type(error), "")
    return run


def execute(code: str, given: Mapping[str, object] | None = None) -> dict[str, Any]:
    """Runs the code's top level, with the `given` names already defined. Gives its globals."""
    linecache.cache[FILE_NAME] = (len(code), None, code.splitlines(keepends=True), FILE_NAME)
    # It is a real module, because dataclasses look theirs up by name.
    module = sys.modules["your_code"] = ModuleType("your_code")
    vars(module).update(given or {})
    exec(compile(code, FILE_NAME, "exec", dont_inherit=True), vars(module))
    return vars(module)


@lru_cache(maxsize=8)
def lesson_module(source: str) -> dict[str, Any]:
    """The globals of the part of a checks.py that the learner's Python has been sent."""
    module = sys.modules[LESSON_MODULE] = ModuleType(LESSON_MODULE)
    exec(source, vars(module))
    return vars(module)


def _learners_traceback(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == FILE_NAME][-4:]
    lines = [f"Line {frame.lineno}, in {frame.name}\n    {frame.line}\n" for frame in own]
    if not isinstance(error, Halt):
        # Given the frames, Python adds its "Did you mean" to a mistyped name.
        lines += traceback.TracebackException.from_exception(error, limit=0).format_exception_only()
    return "".join(lines).replace(f'  File "{FILE_NAME}", line', "Line")[:MOST_TRACEBACK].rstrip()
