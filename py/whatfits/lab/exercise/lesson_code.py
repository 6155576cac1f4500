"""The parts of a lesson's checks.py that run in the learner's Python, beside the code.

One is `draw`, whose picture is not trusted anyway. The others are an `examine` or a `proves` that
calls the code directly, with no `await`. The code could tamper with those, so `check` warns.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from traceback import format_exception_only
from types import FunctionType
from typing import Any

from whatfits.lab.exercise.calls import FailedCall
from whatfits.lab.exercise.checks import Checks, Finding
from whatfits.lab.exercise.judge import result_of
from whatfits.lab.exercise.running import (
    Broken,
    attempt,
    forbidding,
    lesson_module,
    listed,
    parameters_of,
)
from whatfits.lab.exercise.values import unpickled
from whatfits.lab.kinds import kind_named
from whatfits.lab.shared.counting import still_to_load
from whatfits.lab.shared.drawing import Drawing, failed


def _guarded(function: Any, forbidden: Sequence[tuple[str, str]] = ()) -> Callable[..., object]:
    """Each call gets the limits and the traceback that it would get in a Check."""

    @wraps(function)
    def guarded(*arguments: object, **keywords: object) -> object:
        vars(guarded)["was_called"] = True
        with forbidding(forbidden):
            run = attempt(lambda: listed(function(*arguments, **keywords)))
        if run.fault or (run.error and not isinstance(run.error, Exception)):
            raise Broken(run.notes)
        if run.error:
            call = FailedCall(guarded.__name__, parameters_of(function), arguments, run.notes)
            vars(run.error)["__call"] = call
            raise run.error
        return run.value

    return guarded


def draw(names: Mapping[str, Any], source: str, scenario: object) -> Drawing:
    """`source` is a Checks' `drawing_source`."""
    try:
        lesson = lesson_module(source)
        function = _guarded(names[lesson["FUNCTION"]])
        drawing = lesson["draw"](function, scenario)
    except Broken as broken:
        return failed("stopped", broken.notes.traceback.rpartition("\n")[2])
    except Exception as error:
        return failed("raised", format_exception_only(error)[-1].strip())
    if not isinstance(drawing, Drawing):
        return failed("unusable")
    if "was_called" not in vars(function):
        return replace(drawing, is_stand_in=True, failure="uncalled")
    return drawing


def _examine(names: Mapping[str, Any], request: dict[str, Any]) -> object:
    """The fields of `examine`'s Result, or whether a property's `proves` holds."""
    checks = Checks(**request["checks"])
    checks.add_further(request["further"])
    scenario = unpickled(request["scenario"])
    functions = {n: each for n, each in names.items() if isinstance(each, FunctionType)}
    names = {**names, **{n: _guarded(each, checks.forbidden) for n, each in functions.items()}}
    name = request["examine"]
    try:
        found = checks.examiner(name)(names, scenario)
    except Broken as broken:
        return {"broken": vars(broken.notes)}
    except Exception as error:
        found = Finding("error", error=error) if name is None else False
    if name is not None:
        return {"holds": True} if found else {}
    return {"result": vars(result_of(found))} if isinstance(found, Finding) else {}


def answer(names: Mapping[str, Any], request: dict[str, Any]) -> str:
    if "examine" in request:
        return json.dumps(_examine(names, request))
    scenario = kind_named(request["kind"]).load(request["scenario"])
    if missing := still_to_load([getattr(scenario, "counter", "")]):
        return json.dumps({"load": missing})
    return json.dumps(vars(draw(names, request["draw"], scenario)), skipkeys=True, default=str)
