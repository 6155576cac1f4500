"""What the build tells /agent/, and the figure that plays a chat with the learner's code."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any, NamedTuple

from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.lesson import Lesson, Outline
from whatfits.lab.agent.calls import CUSTOMERS, ChatReading
from whatfits.lab.agent.dialogue import Dialogue
from whatfits.lab.agent.job import play_job
from whatfits.lab.agent.recorded import load_runs
from whatfits.shop.agents import BUILT_IN, PIECES, built_in, pieces_of, read_piece
from whatfits.shop.assembling import assemble
from whatfits.shop.export import shop_source

OPENING = ("reference", "long_parcel")
"""/agent/ opens on this chat, which is the learner's own until they pass an exercise."""


@cache
def recordings() -> dict[str, Any]:
    return load_runs()


@cache
def recorded_chat(agent: str, customer: str) -> ChatReading:
    chat = Dialogue(built_in(agent), CUSTOMERS[customer].says)
    chat.take(play_job(chat.job({"recorded": recordings()["answers"]})))
    return ChatReading(chat)


def _turns(reading: ChatReading) -> list[int]:
    """The turn of each call, by which a link can open a chat at that call."""
    return [call["turn"] for call in reading.calls]


def _scores(agent: str) -> dict[str, Any]:
    readings = {key: recorded_chat(agent, key) for key in CUSTOMERS}
    return {
        key: each.score | {"turns": _turns(each)}
        for key, each in readings.items()
        if not each.dialogue.is_unfinished
    }


class StageChats(NamedTuple):
    """What /agent/ takes from a stage."""

    answers: dict[str, Any]
    scenes: dict[str, Any]
    """The chats that the stage's figures link to."""
    joins_agent: bool
    """Whether its exercise takes the place of one of the agent's functions."""

    @classmethod
    def of(cls, lesson: Lesson) -> "StageChats":
        linked = (each.view for each in lesson.runs.values() if not each.view.boxes)
        shown = {name: chat for view in linked for name, chat in view.chats.items()}
        scenes = {
            f"{lesson.slug}/{name}": {
                "scene": asdict(chat.plan.scene),
                "turns": _turns(chat.reading),
            }
            for name, chat in shown.items()
        }
        return cls(lesson.chats.answers_for(*shown), scenes, "exercise" in lesson.runs)


def agent_config(
    stages: Sequence[tuple[Outline, StageChats]] = (),
    host: Host = Host.WEB,
    *,
    solutions: bool = True,
) -> dict[str, Any]:
    examples = {name: built_in(name).code for name in BUILT_IN}
    if solutions:  # Elsewhere these functions are imported, since they solve the exercises.
        examples["reference"] = assemble({name: read_piece(name) for name in PIECES})
    answers, joined = dict(recordings()["answers"]), {}
    scenes: dict[str, Any] = {}
    for number, (lesson, chats) in enumerate(stages, start=1):
        answers |= chats.answers
        scenes |= chats.scenes
        if chats.joins_agent:
            stage = {"slug": lesson.slug, "number": number, "title": lesson.title}
            stage["address"] = host.address(f"../lessons/{lesson.slug}/")
            joined[lesson.exercise.function_name] = stage
    return {
        "id": "agent",
        "kind": "agent",
        "recorded": recordings() | {"answers": answers},
        "opening": recorded_chat(*OPENING).dialogue.as_json,
        "pieces": pieces_of(),
        "examples": examples,
        "joined": joined,
        "scenes": scenes,
        "scores": {name: _scores(name) for name in BUILT_IN},
        "shop_source": shop_source(),
    }


def rerun_config(lesson: Lesson) -> dict[str, Any]:
    """The page adds the `link` with which /agent/ goes on from an unrecorded prompt."""
    view = lesson.runs["exercise"].view
    [[*_, failed]] = view.moments
    assert failed.call
    return {
        "function": lesson.exercise.function_name,
        "pieces": pieces_of(),
        "scene": asdict(failed.chat.plan.scene),
        "customer": asdict(failed.chat.plan.customer()),
        "answers": lesson.chats.answers_for(failed.name),
        "place": failed.call.place,
        "marks": failed.call.marks,
        "shows": view.shows,
    }
