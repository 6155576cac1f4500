"""How the judge calls a learner's function, which runs in another Python. learner.py is that end.

One worker cannot wait for another, so the judge is written with `async`. Each `await exchange(…)`
hands a request to whoever drives the judge, and goes on with the answer. A request is a whole batch
of calls, because every request has to travel through the page.
"""

import json
import pickle
import types
from collections.abc import Callable, Coroutine, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, TypeVar

from whatfits.core.items import ContextItem
from whatfits.inputs.fields import Text
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.running import FAULTS, MOST_TRACEBACK, Broken, Notes, Raised, clipped
from whatfits.lab.exercise.values import LESSON_MODULE, Codec, pickled, tagged

T = TypeVar("T")
Work = Coroutine[str, Any, T]
"""A running `async` function of the judge's. It yields requests, and is sent their answers."""
TAMPERED = "tampered-with"


@types.coroutine
def exchange(request: str) -> Generator[str, str, str]:
    return (yield request)


def finish(work: Work[T], answer: Callable[[str], str]) -> T:
    """Drives some work to its end, where its requests can be answered without waiting."""
    try:
        request = work.send(None)
        while True:
            request = work.send(answer(request))
    except StopIteration as end:
        result: T = end.value
        return result


@contextmanager
def reading() -> Iterator[None]:
    """An answer that cannot be read means that the code has changed how its Python answers."""
    try:
        yield
    except Exception:
        raise Broken(Notes(fault=TAMPERED)) from None


def read_notes(outcome: dict[str, Any]) -> Notes:
    printed, traceback = (Text().read(outcome.get(name, "")) for name in ("printed", "traceback"))
    if (fault := outcome.get("fault", "")) not in ("", *FAULTS):
        raise ValueError(fault)
    return Notes(clipped(printed), traceback[:MOST_TRACEBACK], fault)


class CallResult(NamedTuple):
    """What one call gave. Its `value` is None if it raised an error or broke off."""

    value: Any
    error: Exception | None
    notes: Notes
    is_data: bool = True


class FailedCall(NamedTuple):
    """The call in which a learner's code raised an error. The error carries it as `__call`."""

    name: str
    parameters: Sequence[str]
    arguments: Sequence[object]
    notes: Notes


@dataclass(eq=False)
class Opaque:
    """Stands for a value of the learner's that is not data. It equals nothing but itself."""

    text: str
    parameters: list[str] | None
    """Their names, if it is a function. None if it cannot be called."""

    def __repr__(self) -> str:
        return self.text


class CalledDirectly(BaseException):
    """It is no Exception, so that a lesson's `except Exception` lets it through."""


class _Batch(Codec):
    def __init__(self, checks: Checks) -> None:
        super().__init__(checks.names)
        self._checks = checks
        self._numbers: dict[ContextItem, int] = {}
        self._items_sent = 0
        self._functions: list[Callable[..., object]] = []
        self._has_met_opaque = False

    def _number_of(self, item: ContextItem) -> int:
        number = self._numbers.setdefault(item, len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number

    def _encode_other(self, value: object) -> object:
        if getattr(value, "__module__", "") != LESSON_MODULE:
            with suppress(pickle.PicklingError, AttributeError, TypeError):
                return tagged("pickled", pickled(value))
        if not callable(value):
            raise TypeError(f"{value!r} cannot be sent to a learner's function")
        # A lesson's function stays here, where the learner's code cannot look into it.
        self._functions.append(value)
        return tagged("function", len(self._functions) - 1, getattr(value, "__name__", "function"))

    def _decode_other(self, tag: str, *parts: Any) -> Any:
        if tag == "function":
            return self._functions[parts[0]]
        if tag != "opaque":
            raise ValueError(tag)
        self._has_met_opaque = True
        text, parameters = parts
        return Opaque(str(text), None if parameters is None else [*map(str, parameters)])

    def _filled(self, value: Any, names: Any, members: Any) -> Any:
        super()._filled(value, names, members)
        if type(value).__module__ != LESSON_MODULE and hasattr(value, "__post_init__"):
            value.__post_init__()  # These are the library's checks, which the code could skip.
        return value

    async def _send(self, **request: object) -> dict[str, Any]:
        request["items"] = pickled(self.items[self._items_sent :])
        request["classes"] = self._checks.source_of(*self.lesson_classes)
        self._items_sent = len(self.items)
        answer = await exchange(json.dumps(request))
        with reading():
            return dict(json.loads(answer))

    def _reply_to(self, question: dict[str, Any]) -> dict[str, str]:
        with reading():
            function = self._functions[question["function"]]
            arguments, keywords = self.loads(question["arguments"])
        try:
            return {"value": self.dumps(function(*arguments, **keywords))}
        except Exception as error:
            return {"error": self.dumps(error)}

    def _read(self, outcome: dict[str, Any]) -> CallResult:
        notes, self._has_met_opaque = read_notes(outcome), False
        if notes.fault:
            return CallResult(None, None, notes)
        if "error" not in outcome:
            return CallResult(self.loads(outcome["value"]), None, notes, not self._has_met_opaque)
        if not isinstance(error := self.loads(outcome["error"]), Exception):
            raise TypeError(error)
        return CallResult(None, error, notes)

    async def run(self, count: int, **request: object) -> list[CallResult]:
        """Sends a request for `count` calls, and answers their questions until they are done."""
        answer = await self._send(**request)
        while isinstance(questions := answer.get("questions"), list) and questions:
            answer = await self._send(replies=[*map(self._reply_to, questions)])
        with reading():
            results = [*map(self._read, answer["outcomes"][:count])]
            if len(results) < count and not results[-1].notes.fault:
                raise ValueError("some calls have no outcome")
        return results


@dataclass(eq=False)
class LearnerFunction:
    """The name of a function in the learner's code. `call_each` and `try_each` call it."""

    checks: Checks
    name: str
    parameters: list[str]

    def __call__(self, *arguments: object, **keywords: object) -> NoReturn:
        raise CalledDirectly(f"to call {self.name}, use `await call_each(function, calls)`")

    async def answers(self, calls: Iterable[Iterable[object]]) -> list[CallResult]:
        """An answer for each list of arguments, up to the first call that breaks off."""
        batch, lists = _Batch(self.checks), [list(arguments) for arguments in calls]
        if not lists:
            return []
        request = {"call": self.name, "arguments": [*map(batch.dumps, lists)]}
        answers = await batch.run(len(lists), **request, forbidden=self.checks.forbidden)
        for arguments, answer in zip(lists, answers, strict=False):
            if answer.error:
                failed = FailedCall(self.name, self.parameters, arguments, answer.notes)
                vars(answer.error)["__call"] = failed
        return answers


async def load(checks: Checks) -> tuple[CallResult, dict[str, Any]]:
    """Runs the code from its top. Gives how that went, and the globals that the checks can use."""
    wanted = None if checks.uses_globals else [checks.function_name]
    [loading] = await _Batch(checks).run(1, load=wanted)
    with reading():
        names = {str(name): value for name, value in loading.value or ()}
    for name, value in names.items():
        if isinstance(value, Opaque) and value.parameters is not None:
            names[name] = LearnerFunction(checks, name, value.parameters)
    return loading, names


async def try_each(function: LearnerFunction, calls: Iterable[Iterable[object]]) -> list[Any]:
    """What the function returns for each list of arguments, or `Raised(error)` where it raises."""
    answers = await function.answers(calls)
    if answers and answers[-1].notes.fault:
        raise Broken(answers[-1].notes)
    return [Raised(each.error) if each.error else each.value for each in answers]


async def call_each(function: LearnerFunction, calls: Iterable[Iterable[object]]) -> list[Any]:
    """What the function returns for each list of arguments. Its first error is raised here."""
    answers = await try_each(function, calls)
    for each in answers:
        if isinstance(each, Raised):
            raise each.error
    return answers
