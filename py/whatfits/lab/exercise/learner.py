"""The Python that runs a learner's code. It holds no checks and no expected answer.

It is asked to make calls, and sends back what they gave as plain data. remote.py is the other end.
"""

import base64
import json
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from whatfits.core.items import ContextItem
from whatfits.inputs.errors import excerpt
from whatfits.lab.exercise.plain import unpacked
from whatfits.lab.exercise.running import Attempt, attempt, forbidding, load
from whatfits.lab.exercise.values import LESSON_MODULE, MOST_DEPTH, Codec, Encoded

MOST_SHOWN_OUTPUT = 3000
_LARGEST_GLOBAL = 100_000


class Query(NamedTuple):
    """Start from the global `name`, and take each step. Only the last one's result is wanted."""

    name: str
    steps: tuple[tuple[int, str, Encoded], ...]
    """Each an object's number, and either an attribute of it or the arguments to call it with."""
    replies: tuple[tuple[bool, Encoded], ...] = ()
    """From the judge's functions that the code has called so far: whether each raised, and what."""
    wants_changes: bool = False
    """Whether to say what a call did to its arguments."""


class Request(NamedTuple):
    """It travels pickled and in base64, followed by a space and the code."""

    questions: Sequence[Query]
    """With none, the code is loaded afresh."""
    forbidden: Sequence[tuple[str, str]] = ()
    classes: str = ""
    """The source of the lesson's own classes, where a question has one."""
    known_items: int = 0
    new_items: Sequence[ContextItem] = ()


class _Asking(BaseException):
    """Two workers cannot wait for each other, so the code is run again once the reply is here."""


def clipped(printed: str) -> str:
    return printed[:MOST_SHOWN_OUTPUT] + "…" * (len(printed) > MOST_SHOWN_OUTPUT)


def _outcome(run: Attempt, **more: object) -> dict[str, object]:
    return {"printed": clipped(run.printed), "fault": run.fault, "traceback": run.traceback, **more}


class _Answering(Codec):
    def __init__(self, learner: "Learner", question: Query) -> None:
        super().__init__(learner.classes, learner.items)
        self._names, self._numbers, self._question = learner.names, learner.numbers, question
        self._objects: list[Any] = [self._names.get(question.name)]
        self._replies = iter(question.replies)
        self.asked: Encoded = None
        self.changed: Encoded = None

    def _number_of(self, item: ContextItem) -> int | None:
        return self._numbers.get(id(item))

    def _encode_other(self, value: object) -> Encoded:
        self._objects.append(value)
        code = value.__code__ if isinstance(value, FunctionType) else None
        parameters = code.co_varnames[: code.co_argcount] if code else ()
        return (
            "theirs",
            len(self._objects) - 1,
            excerpt(repr(value), 600),
            callable(value),
            parameters,
        )

    def _decode_other(self, tag: str, *parts: Any) -> Any:
        if tag == "pickled":
            return pickle.loads(parts[0])
        if tag == "back":
            return self._names[parts[0]] if isinstance(parts[0], str) else self._objects[parts[0]]
        return self._stand_in(*parts)

    def _stand_in(self, number: int, name: str) -> Callable[..., object]:
        def function(*arguments: object, **keywords: object) -> object:
            sent = self.encode((arguments, keywords))
            if (reply := next(self._replies, None)) is None:
                self.asked = self.asked or (number, sent)
                raise _Asking
            if reply[0]:
                raise self.decode(reply[1])
            return unpacked(reply[1], self)

        function.__name__ = function.__qualname__ = name
        return function

    def _take(self, number: int, attribute: str, sent: Encoded) -> Encoded:
        if attribute:
            return self.encode(getattr(self._objects[number], attribute))
        arguments, keywords = unpacked(sent, self)
        mutable = (isinstance(each, list | dict | set) for each in arguments)
        before = unpacked(sent, self)[0] if self._question.wants_changes and any(mutable) else ()
        value = self._objects[number](*arguments, **keywords)
        value = self.encode(list(value) if isinstance(value, Iterator) else value)
        changes = {
            n: new
            for n, (old, new) in enumerate(zip(before, arguments, strict=False))
            if isinstance(old, list | dict | set) and old != new
        }
        self.changed = self.encode(changes) if changes else None
        return value

    def answer(self) -> dict[str, object]:
        for step in self._question.steps:
            run = attempt(partial(self._take, *step))
        if self.asked and not run.fault:
            return {"asks": self.asked}
        if run.error:
            error = attempt(partial(self.encode, run.error)).value or self.encode(Exception())
            return _outcome(run, error=error)
        return _outcome(run, value=run.value, changed=self.changed)


class Learner:
    def __init__(self) -> None:
        self._code: str | None = None
        self._classes_source = ""
        self.names: dict[str, Any] = {}
        self.classes: dict[str, Any] = {}
        self.items: list[ContextItem] = []
        self.numbers: dict[int, int] = {}
        """The place in `items` of each one's id."""

    def _load(self, code: str) -> dict[str, object]:
        run = load(code)
        self._code, self.names = code, run.value if isinstance(run.value, dict) else {}
        described = {n: self._describe(n) for n in list(self.names) if not n.startswith("__")}
        is_syntax = isinstance(run.error, SyntaxError)
        return _outcome(run, names=described, failed=bool(run.error), is_syntax=is_syntax)

    def _describe(self, name: str) -> Encoded:
        """A global's value. One that is too large to send is described as any other object is."""
        codec, value = _Answering(self, Query(name, ())), self.names[name]
        is_small = sys.getsizeof(value) < _LARGEST_GLOBAL
        return attempt(partial(codec.encode, value, 0 if is_small else MOST_DEPTH + 1)).value

    def _take_in(self, request: Request) -> None:
        self.items[request.known_items :] = request.new_items
        self.numbers = {id(item): n for n, item in enumerate(self.items)}
        if request.classes != self._classes_source:
            module = sys.modules[LESSON_MODULE] = ModuleType(LESSON_MODULE)
            exec(request.classes, vars(module))
            self._classes_source, self.classes = request.classes, vars(module)

    def answer(self, message: str) -> str:
        pickled, _, code = message.partition(" ")
        request: Request = pickle.loads(base64.b64decode(pickled))
        self._take_in(request)
        if not request.questions:
            return json.dumps([self._load(code)])
        if code != self._code:
            self._load(code)
        outcomes = []
        with forbidding(request.forbidden):
            for question in request.questions:
                outcomes.append(_Answering(self, question).answer())
                if outcomes[-1].get("fault"):
                    break
        return json.dumps(outcomes)


_learner = Learner()


def handle(message: str, send_partial: object) -> str:
    """The worker's one way in. The page passes both texts on, unread."""
    return json.dumps(_learner.answer(json.loads(message)))
