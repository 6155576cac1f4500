"""The judge's worker. It runs a lesson's checks, and never a learner's code."""

import json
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
def _judge(checks: str, code: str, kind: str, start: str) -> Judge:
    return Judge(Checks(checks), code, kind_named(kind).load(start))


def _step(request: dict[str, Any]) -> dict[str, Any]:
    global _work
    if "answer" not in request:
        lesson = request["checks"], request["code"], request["kind"], request["start"]
        if "scenario" in request:
            scenario = kind_named(request["kind"]).load(request["scenario"])
            if missing := still_to_load([getattr(scenario, "counter", "")]):
                return {"load": missing}
            _work = _judge(*lesson).draw(scenario)
        else:
            _judge.cache_clear()  # Every Check starts from the top of the code.
            _work = _judge(*lesson).check()
    try:
        return {"ask": _work.send(request["answer"]) if "answer" in request else next(_work)}
    except StopIteration as end:
        return {"done": vars(end.value)}


def handle(message: str, send_partial: object) -> str:
    """Checks `code`, or with a `scenario` draws with it. Each `ask` is followed by its `answer`."""
    return json.dumps(_step(json.loads(message)), skipkeys=True, default=str)
