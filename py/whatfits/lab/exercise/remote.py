"""The judge's view of a learner's code, which runs in another Python. learner.py is that end.

A lesson's checks call the learner's function like any other, but one worker cannot wait for
another. So the checks run in passes. A call with no answer yet is noted, and gets a guess. After
the pass, the notes go to the learner's Python. Only a pass that needed no guess counts.
"""

import base64
import pickle
import random
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from whatfits.core.items import ContextItem
from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Text
from whatfits.inputs.json_text import parse_json
from whatfits.lab.exercise.checks import SEED, Checks
from whatfits.lab.exercise.learner import Query, Request, clipped
from whatfits.lab.exercise.plain import packed
from whatfits.lab.exercise.values import LESSON_MODULE, Codec, Encoded

T = TypeVar("T")
Asking = Generator[str, str, T]
"""Yields requests for the learner's Python, is sent each answer, and returns a T."""

GARBLED = "tampered-with"
_FAULTS = ("", "library", "flood", "input", "memory", "recursion", "exit")
_MOST_GUESSES = 5000
_MOST_PASSES = 2000


@dataclass(frozen=True)
class Notes:
    """What came with an answer. It is only ever shown, as text."""

    printed: str = ""
    traceback: str = ""
    fault: str = ""


class Called(NamedTuple):
    function: "Remote"
    arguments: Sequence[object]
    notes: Notes


class Broken(BaseException):
    """The code broke off, or its Python answered nonsense. No `except Exception` hides that."""

    def __init__(self, notes: Notes) -> None:
        self.notes = notes


class _Unanswered(BaseException):
    """A pass cannot go on."""


def _notes(outcome: dict[str, Any]) -> Notes:
    printed, traceback = (Text().read(outcome.get(name, "")) for name in ("printed", "traceback"))
    return Notes(clipped(printed), traceback[:2000], _FAULTS[_FAULTS.index(outcome["fault"])])


class Remote:
    """A function or another object of the learner's. It equals nothing but itself."""

    def __init__(self, wire: "Wire", name: str, talk: "_Talk | None", *description: Any) -> None:
        number, text, _, parameters = description
        self._wire, self._talk, self._number, self._text = wire, talk, int(number), str(text)
        self.__name__, self._parameters = name, [str(each) for each in parameters]

    def __repr__(self) -> str:
        return self._text

    def __deepcopy__(self, memo: object) -> "Remote":
        return self

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        return self._take(attribute, (), {})

    def _take(self, attribute: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        # Each use of a global starts afresh. An object that it gave remembers how it came about.
        talk = self._talk or _Talk(self._wire, self.__name__)
        return talk.take(self, self._number if self._talk else 0, attribute, arguments, keywords)


class RemoteFunction(Remote):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._take("", arguments, keywords)


class _Talk(Codec):
    """All that has been done with one global, and with the objects that came of it."""

    def __init__(self, wire: "Wire", name: str, *, is_global: bool = False) -> None:
        super().__init__(wire.checks.names, wire.items)
        self.lesson_classes = wire.lesson_classes
        self._wire, self._is_global = wire, is_global
        self._question = Query(name, ())
        self._ours: list[Callable[..., object]] = []

    def _number_of(self, item: ContextItem) -> int | None:
        number = self._wire.numbers.setdefault(item, len(self._wire.items))
        if number == len(self._wire.items):
            self._wire.items.append(item)
        return number

    def _encode_other(self, value: object) -> Encoded:
        if isinstance(value, Remote) and value._talk in (None, self):
            return "back", value._number if value._talk else value.__name__
        if getattr(value, "__module__", "") != LESSON_MODULE:
            with suppress(pickle.PicklingError, AttributeError, TypeError):
                return "pickled", pickle.dumps(value)
        if not callable(value):
            raise TypeError(f"{value!r} cannot be sent to a learner's function")
        self._ours.append(value)  # It stays here, where the learner's code cannot look into it.
        return "ours", len(self._ours) - 1, getattr(value, "__name__", "function")

    def _decode_other(self, tag: str, *parts: Any) -> Any:
        if tag != "theirs":
            raise ValueError(tag)
        self._wire.objects_met += 1
        kind = RemoteFunction if parts[2] else Remote
        return kind(self._wire, self._question.name, None if self._is_global else self, *parts)

    def _filled(self, value: Any, names: Any, members: list[Any]) -> Any:
        super()._filled(value, names, members)
        if type(value).__module__ != LESSON_MODULE and hasattr(value, "__post_init__"):
            value.__post_init__()  # The library's own checks, which the other side could skip.
        return value

    def read(self, data: Encoded) -> Any:
        try:
            return self.decode(data)
        except Exception:
            raise Broken(Notes(fault=GARBLED)) from None

    def take(
        self,
        of: Remote,
        number: int,
        attribute: str,
        given: Sequence[Any],
        keywords: dict[str, Any],
    ) -> Any:
        self._wire.before_pass.setdefault(self, (self._question, len(self._ours)))
        step = number, attribute, None if attribute else packed((tuple(given), keywords), self)
        self._question = self._question._replace(
            steps=(*self._question.steps, step), wants_changes=self._wire.is_lessons_turn
        )
        if (outcome := self.follow()) is None:
            return self._wire.guess(of, given, keywords)
        notes = outcome["notes"]
        self._wire.last = Called(of, given, notes)
        if notes.fault:
            raise Broken(notes)
        if "error" in outcome:
            if not isinstance(error := self.read(outcome["error"]), Exception):
                raise Broken(Notes(fault=GARBLED))
            vars(error)["__called__"] = self._wire.last
            raise error
        if isinstance(changed := self.read(outcome.get("changed")), dict):
            for n, argument in enumerate(given):
                if n in changed and type(changed[n]) is type(argument):
                    argument.clear()
                    (argument.extend if isinstance(argument, list) else argument.update)(changed[n])
        return self.read(outcome.get("value"))

    def go_back(self, question: Query, functions: int) -> None:
        self._question, self._ours = question, self._ours[:functions]

    def follow(self) -> dict[str, Any] | None:
        """The outcome of the last step, once every call back to us has had its reply."""
        while outcome := self._wire.outcome(self._question, self.follow):
            if "asks" not in outcome:
                break
            try:
                number, sent = outcome["asks"]
                arguments, keywords = self.read(sent)
                call = partial(self._ours[number], *arguments, **keywords)
            except (LookupError, TypeError, ValueError):
                raise Broken(Notes(fault=GARBLED)) from None
            try:
                reply = False, packed(call(), self)
            except Exception as error:
                reply = True, self.encode(error)
            self._question = self._question._replace(replies=(*self._question.replies, reply))
        return outcome


def called(error: BaseException | None) -> Called | None:
    """The call in which a learner's code raised this, if it did."""
    return getattr(error, "__called__", None)


class Wire:
    """To one piece of code in a learner's Python. No answer is asked for twice."""

    def __init__(self, checks: Checks, code: str) -> None:
        self.checks, self._code = checks, code
        self.names: dict[str, Any] = {}
        self.described = ""
        self.lesson_classes: set[str] = set()
        self.items: list[ContextItem] = []
        self.numbers: dict[ContextItem, int] = {}
        self._items_sent = 0
        self.last: Called | None = None
        self.objects_met = 0
        self.is_lessons_turn = False
        """In `examine` and `draw`, guesses matter, and so does a change to an argument."""
        self.forbidden = [(each.__module__, each.__qualname__) for each in checks.library]
        self._outcomes: dict[Query, dict[str, Any]] = {}
        self._wanted: dict[Query, Callable[[], object]] = {}
        self._guesses = 0
        self.before_pass: dict[_Talk, tuple[Query, int]] = {}
        """A pass that does not count must leave the objects that it used as it found them."""

    def _ask(self, questions: Sequence[Query]) -> Asking[list[dict[str, Any]]]:
        classes = self.checks.source_of(self.lesson_classes)
        known, self._items_sent = self._items_sent, len(self.items)
        request = Request(questions, self.forbidden, classes, known, self.items[known:])
        answer = yield f"{base64.b64encode(pickle.dumps(request)).decode()} {self._code}"
        try:
            outcomes = list(parse_json(answer))
            for each in outcomes or [{}]:
                each["notes"] = Notes() if "asks" in each else _notes(each)
        except (InputError, LookupError, TypeError, ValueError, AttributeError):
            raise Broken(Notes(fault=GARBLED)) from None
        return outcomes

    def load(self) -> Asking[tuple[Notes, str]]:
        """With the name of the feedback, if the code did not get to its end."""
        outcome = (yield from self._ask([]))[0]
        if not isinstance(names := outcome.get("names"), dict):
            raise Broken(Notes(fault=GARBLED))
        self.described = repr(names)
        for name, data in names.items():
            self.names[name] = _Talk(self, name, is_global=True).read(data)
        failure = "syntax" if outcome.get("is_syntax") else "error" * bool(outcome.get("failed"))
        return outcome["notes"], outcome["notes"].fault or failure

    def forget(self) -> None:
        self._outcomes, self.items, self.numbers, self._items_sent = {}, [], {}, 0

    def outcome(self, question: Query, go_on: Callable[[], object]) -> dict[str, Any] | None:
        if (outcome := self._outcomes.get(question)) is None:
            self._wanted[question] = go_on
        return outcome

    def guess(self, of: Remote, arguments: Sequence[Any], keywords: dict[str, Any]) -> object:
        """A likely answer lets the pass go on, and so note many calls for one journey."""
        self._guesses += 1
        self.last = Called(of, arguments, Notes())
        if self._guesses > _MOST_GUESSES:
            raise _Unanswered
        if self.is_lessons_turn and of is self.names.get(self.checks.function_name):
            return self.checks.names["expected"](*arguments, **keywords)
        return None

    def settle(self, work: Callable[[], T]) -> Asking[T]:
        """What `work` gives or raises once every call that it makes has been answered."""
        for _ in range(_MOST_PASSES):
            self._wanted, self._guesses, self.before_pass = {}, 0, {}
            random.seed(SEED)  # Each pass must make the same calls.
            try:
                result = work()
                if not self._wanted:
                    return result
            except (Exception, Broken, _Unanswered):
                if not self._wanted:
                    raise
            while wanted := self._wanted:
                self._wanted = {}
                outcomes = yield from self._ask([*wanted])
                self._outcomes.update(zip(wanted, outcomes, strict=False))
                if not any(each["notes"].fault for each in outcomes):
                    for go_on in wanted.values():
                        with suppress(Exception, _Unanswered):
                            go_on()
            for talk, before in self.before_pass.items():
                talk.go_back(*before)
        raise RuntimeError("the checks make other calls each time that they run. Seed them.")
