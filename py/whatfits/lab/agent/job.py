"""Play a chat in the learner's Python, as far as the answers that are known will take it.

A worker cannot wait for the model. So a run ends at the first prompt that has no answer, and the
page sends the job again once the model has written one.
"""

import random
from typing import Any, TypedDict

from whatfits.lab.agent.recorded import recorded_model
from whatfits.shop.agents import SupportAgent
from whatfits.shop.playing import ChatRun, Completion, Message, talk


class Job(TypedDict):
    agent: dict[str, Any]
    earlier: ChatRun
    says: list[str]
    """What the customer says after the turns of the `earlier` run."""
    completions: list[Completion]
    """What the first calls have been answered already."""
    answers: dict[str, dict[str, Any]]
    """For "recorded" and for "live", the model's answers by the key of their prompt."""


def play_job(job: Job) -> ChatRun:
    given = iter(job["completions"])
    known = {source: recorded_model({"answers": each}) for source, each in job["answers"].items()}

    def model(messages: list[Message], tools: list[Message] | None, window: int) -> Any:
        # These go by position and not by prompt, because a prompt may hold the time.
        if completion := next(given, None):
            return completion
        for source, look_up in known.items():
            if completion := look_up(messages, tools, window):
                return {**completion, "source": source}
        return None

    # Each replay of a chat has to draw the same random numbers.
    random.seed(0)
    return talk(SupportAgent(**job["agent"]), job["says"], model, job["earlier"])
