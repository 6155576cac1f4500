"""The judge's worker. It runs a lesson's checks, and never a learner's code."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.judge import Judge
from whatfits.lab.exercise.remote import Asking
from whatfits.lab.kinds import kind_named
from whatfits.lab.shared.counting import add_tokenizer, still_to_load

__all__ = ["add_tokenizer", "handle"]

_work: Asking[Any]


@lru_cache(maxsize=1)
def _judge(checks: str, code: str, kind: str, start: str, variant: int) -> Judge:
    return Judge(Checks(checks, variant=variant), code, kind_named(kind).load(start))


def _begin(request: dict[str, Any]) -> dict[str, Any] | Asking[Any]:
    lesson = [request[name] for name in ("checks", "code", "kind", "start", "variant")]
    if "scenario" not in request:
        _judge.cache_clear()  # Every Check starts from the top of the code.
        return _judge(*lesson).check()
    scenario = kind_named(request["kind"]).load(request["scenario"])
    if missing := still_to_load([getattr(scenario, "counter", "")]):
        return {"load": missing}
    return _judge(*lesson).draw(scenario)


def step(message: str, begin: Callable[[dict[str, Any]], dict[str, Any] | Asking[Any]]) -> str:
    """A request begins some work, and each of its `ask`s is followed by an `answer`."""
    global _work
    request = json.loads(message)
    try:
        if "answer" in request:
            reply: dict[str, Any] = {"ask": _work.send(request["answer"])}
        elif isinstance(begun := begin(request), dict):
            reply = begun
        else:
            _work = begun
            reply = {"ask": next(_work)}
    except StopIteration as end:
        reply = {"done": vars(end.value)}
    return json.dumps(reply, skipkeys=True, default=str)


def handle(message: str, send_partial: object) -> str:
    """Checks `code`, or with a `scenario` draws with it."""
    return step(message, _begin)
