"""The Python that runs a learner's code. It makes the calls that it is asked for, and sends back
what they gave as data. calls.py is the other end.

The code can call a function that is answered outside: by the judge, or by the page. A worker cannot
wait for that reply without special headers. So the call is abandoned, the question goes out, and
the call starts again once the reply is here. The replies so far are then given back in order.
"""

import json
import random
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from types import FunctionType
from typing import Any

from whatfits.core.items import ContextItem
from whatfits.inputs.errors import excerpt
from whatfits.lab.exercise import running
from whatfits.lab.exercise.running import Attempt, attempt, execute
from whatfits.lab.exercise.values import Codec, tagged, unpickled
from whatfits.lab.shared.counting import add_tokenizer

__all__ = ["Learner", "add_tokenizer", "handle"]

_LARGEST_GLOBAL = 100_000


@dataclass
class _Call:
    """One call of the learner's code. It is tried until it has no question left."""

    action: Callable[[], str]
    replies: list[dict[str, Any]] = field(default_factory=list)
    question: dict[str, Any] | None = None
    outcome: dict[str, str] | None = None
    random_state: tuple[Any, ...] | None = None


class _Batch(Codec):
    _current: _Call

    def __init__(self, forbidden: list[tuple[str, str]]) -> None:
        super().__init__({})
        self.calls: list[_Call] = []
        self._forbidden, self._replies_used = forbidden, 0
        self._numbers: dict[int, int] = {}

    def _number_of(self, item: ContextItem) -> int | None:
        return self._numbers.get(id(item))

    def _encode_other(self, value: object) -> object:
        if isinstance(value, FunctionType) and isinstance(key := vars(value).get("_key"), int):
            return tagged("function", key)
        text = re.sub(r" at 0x[0-9a-f]+>", ">", excerpt(repr(value), 600))
        return tagged("opaque", text, running.parameters_of(value) if callable(value) else None)

    def _decode_other(self, tag: str, *parts: Any) -> Any:
        return unpickled(*parts) if tag == "pickled" else self.outside_function(*parts)

    def outside_function(self, key: int | str, name: str) -> Callable[..., object]:
        """The judge knows its functions by number. The page's go by name, and take plain JSON."""
        is_pages = isinstance(key, str)

        def function(*arguments: object, **keywords: object) -> object:
            call, position = self._current, self._replies_used
            # Replies go by position and not by arguments, which may hold the time or a fresh id.
            if position < len(call.replies) and call.replies[position]["function"] == key:
                reply, self._replies_used = call.replies[position], position + 1
                if "error" in reply:
                    raise RuntimeError(reply["error"]) if is_pages else self.loads(reply["error"])
                return json.loads(reply["value"]) if is_pages else self.loads(reply["value"])
            if not call.question:
                text = (json.dumps if is_pages else self.dumps)([[*arguments], keywords])
                call.question = {"function": key, "arguments": text}
                del call.replies[position:]
            if is_pages:
                running.halt_despite_except()
            raise running.Halt

        function.__name__ = function.__qualname__ = name
        vars(function)["_key"] = key
        # A call that may be tried again has to draw the same random numbers each time.
        self._current.random_state = self._current.random_state or random.getstate()
        random.setstate(self._current.random_state)
        return function

    def call(self, function: Any, arguments: str) -> str:
        return self.dumps(running.listed(function(*self.loads(arguments))))

    def describe(self, value: object) -> object:
        """A global that is a function, or is too large to send, is only named."""
        is_named = callable(value) or sys.getsizeof(value) > _LARGEST_GLOBAL
        return attempt(partial(self._encode_other if is_named else self.encode, value)).value

    def _outcome_of(self, run: Attempt) -> dict[str, str]:
        outcome = {name: text for name, text in vars(run.notes).items() if text}
        if not run.error:
            return outcome | {"value": str(run.value)}
        error = attempt(partial(self.dumps, run.error)).value or self.dumps(Exception())
        return outcome | {"error": str(error)}

    def go_on(self, request: dict[str, Any]) -> dict[str, object]:
        """Tries each call that is not done. Gives their questions or, with none, every outcome."""
        if "items" in request:
            self._lesson_names = running.lesson_module(request["classes"])
            self.items += unpickled(request["items"])
            self._numbers = {id(item): n for n, item in enumerate(self.items)}
        replies = iter(request.get("replies", ()))
        with running.forbidding(self._forbidden):
            for position, call in enumerate(self.calls):
                if call.outcome:
                    continue
                if call.question:
                    call.replies.append(call.question | next(replies))
                self._current, self._replies_used, call.question = call, 0, None
                run = attempt(call.action)
                if run.fault:
                    call.question = None
                    del self.calls[position + 1 :]
                if not call.question:
                    call.outcome = self._outcome_of(run)
        if questions := [call.question for call in self.calls if call.question]:
            return {"questions": questions}
        return {"outcomes": [call.outcome for call in self.calls]}


class Learner:
    _batch: _Batch

    def __init__(self) -> None:
        self._code: str | None = None
        self._names: dict[str, Any] = {}

    def names_of(self, code: str) -> dict[str, Any]:
        if code != self._code:
            attempt(partial(self._load, code))
        return self._names

    def _load(self, code: str, wanted: list[str] | None = None) -> str:
        """Runs the code from its top, and describes the `wanted` globals, or else all of them."""
        self._code, self._names = code, {}
        self._names = names = execute(code)
        wanted = [n for n in wanted or names if n in names and not n.startswith("__")]
        return json.dumps([(name, _Batch([]).describe(names[name])) for name in wanted])

    def _run(self, code: str, request: dict[str, Any]) -> str:
        """A call by the page. Each try starts from the top of the code, with new globals."""
        given = {name: self._batch.outside_function(name, name) for name in request["functions"]}
        arguments = json.loads(request["arguments"])
        return json.dumps(execute(code, given)[request["run"]](*arguments), allow_nan=False)

    def answer(self, code: str, message: str) -> str:
        request = json.loads(message)
        if "draw" in request or "examine" in request:
            lesson_code = import_module("whatfits.lab.exercise.lesson_code")
            return str(lesson_code.answer(self.names_of(code), request))
        if "replies" not in request:
            batch = self._batch = _Batch(request.get("forbidden", []))
            if "load" in request:
                batch.calls = [_Call(partial(self._load, code, request["load"]))]
            elif "run" in request:
                batch.calls = [_Call(partial(self._run, code, request))]
            else:
                call = partial(batch.call, self.names_of(code).get(request["call"]))
                batch.calls = [_Call(partial(call, each)) for each in request["arguments"]]
        return json.dumps(self._batch.go_on(request))


_learner = Learner()


def handle(message: str, send_partial: object) -> str:
    """The worker's one way in. The message is the code and a request."""
    return json.dumps(_learner.answer(*json.loads(message)))
