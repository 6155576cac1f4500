"""For the checks.py of a lesson about many calls: put the learner's function into the replay."""

from dataclasses import replace
from typing import Any

from whatfits.core.replay.evaluation import Evaluation
from whatfits.lab.replay.playing import play_through, policy_of
from whatfits.lab.replay.recording import record
from whatfits.lab.replay.scenario import RunScenario
from whatfits.lab.shared.drawing import Drawing

__all__ = ["as_drawing", "play_with", "policy_of"]


def play_with(scenario: RunScenario, **changes: Any) -> Evaluation:
    """Play the scenario with some fields of its Policy replaced."""
    return play_through(scenario.story, scenario.edits, replace(policy_of(scenario), **changes))


def as_drawing(evaluation: Evaluation, remark: str = "") -> Drawing:
    return Drawing(remark=remark, runs=record(evaluation))
