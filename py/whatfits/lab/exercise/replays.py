"""For the checks.py of a lesson about many calls: put the learner's function into the replay."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from random import Random
from string import digits
from typing import Any

from whatfits.core.replay.evaluation import Evaluation, evaluate
from whatfits.core.replay.script import Script
from whatfits.lab.replay.kind import KIND
from whatfits.lab.replay.playing import play_through, policy_of
from whatfits.lab.replay.recording import record
from whatfits.lab.replay.scenario import RunScenario
from whatfits.lab.replay.story import without_filler
from whatfits.lab.shared.drawing import Drawing

__all__ = ["as_drawing", "disguised", "play_rewritten", "play_with", "policy_of", "without_filler"]


def play_with(scenario: RunScenario, **changes: Any) -> Evaluation:
    """Play the scenario with some fields of its Policy replaced."""
    return play_through(scenario.story, scenario.edits, replace(policy_of(scenario), **changes))


def play_rewritten(scenario: RunScenario, rewrite: Callable[[Script], Script]) -> Evaluation:
    """For a function that decides what the agent does, and not how that is packed."""
    return evaluate(map(rewrite, scenario.scripts), policy_of(scenario))


def as_drawing(evaluation: Evaluation, remark: str = "") -> Drawing:
    return Drawing(remark=remark, runs=record(evaluation))


@lru_cache(maxsize=1)
def disguised(scenario: RunScenario, seed: int | None) -> RunScenario:
    """The same tasks with their digits exchanged, so that no id can be learnt by heart."""
    if seed is None:
        return scenario
    table = str.maketrans(digits, "".join(Random(seed).sample(digits, 10)))

    def changed(value: object) -> object:
        if isinstance(value, dict):
            return {name: changed(each) for name, each in value.items()}
        if isinstance(value, list):
            return [*map(changed, value)]
        return value.translate(table) if isinstance(value, str) else value

    data = json.loads(KIND.dump(scenario))
    return KIND.load(json.dumps(data | {"tasks": changed(data["tasks"])}))
