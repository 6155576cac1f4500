"""The exercise worker's one way into Python. It answers with plain data, never with HTML."""

import json
from functools import lru_cache

from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.judge import Candidate
from whatfits.lab.kinds import kind_named
from whatfits.lab.shared.counting import add_tokenizer, still_to_load

__all__ = ["add_tokenizer", "handle"]


@lru_cache(maxsize=1)
def _submission(checks: str, code: str, kind: str, start: str) -> Candidate:
    return Candidate(Checks(checks), code, kind_named(kind).load(start))


def handle(message: str, send_partial: object) -> str:
    """Checks `code`, or with a `scenario` runs it on that for the widget."""
    request = json.loads(message)
    lesson = request["checks"], request["code"], request["kind"], request["start"]
    if "scenario" not in request:
        _submission.cache_clear()  # Every Check starts from the top of the code.
        return json.dumps(vars(_submission(*lesson).check()))
    scenario = kind_named(request["kind"]).load(request["scenario"])
    if missing := still_to_load([getattr(scenario, "counter", "")]):
        return json.dumps({"load": missing})
    return json.dumps(vars(_submission(*lesson).draw(scenario)), skipkeys=True, default=str)
