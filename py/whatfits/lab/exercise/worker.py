"""The exercise worker's one way into Python. It answers with plain data, never with HTML."""

import json
from dataclasses import asdict
from functools import lru_cache

from whatfits.lab.counting import add_tokenizer, still_to_load
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.judge import Submission
from whatfits.lab.scenario_file import load_scenario

__all__ = ["add_tokenizer", "handle"]


@lru_cache(maxsize=1)
def _submission(checks: str, code: str) -> Submission:
    return Submission(Checks(checks), code)


def handle(message: str) -> str:
    """Checks `code`, or with a `scenario` runs it on that for the widget."""
    request = json.loads(message)
    if "scenario" not in request:
        _submission.cache_clear()  # Every Check starts from the top of the code.
        return json.dumps(asdict(_submission(request["checks"], request["code"]).check()))
    scenario = load_scenario(request["scenario"])
    if missing := still_to_load([scenario.counter]):
        return json.dumps({"load": missing})
    drawing = _submission(request["checks"], request["code"]).draw(scenario)
    return json.dumps(asdict(drawing), skipkeys=True, default=str)
