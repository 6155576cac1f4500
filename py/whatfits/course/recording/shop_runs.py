"""Record the built-in agents with each of the shop's customers, or check what is recorded."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whatfits.course.errors import CourseError
from whatfits.inputs.errors import excerpt
from whatfits.lab.agent.recorded import FILE, FORMAT, VERSION, completion_of, load_runs
from whatfits.lab.answers.asking import Answer, Ask
from whatfits.lab.answers.chatting import tool_ask
from whatfits.model.catalogue import GRANITE, Pinned
from whatfits.shop import pieces
from whatfits.shop.agents import BUILT_IN, SupportAgent, built_in, code_of
from whatfits.shop.customers import customers
from whatfits.shop.playing import Completion, Message, play

if TYPE_CHECKING:
    from whatfits.model.native import NativeModel

ADVICE = "Run `whatfits record`."
Answers = dict[str, dict[str, Any]]
Load = Callable[[Pinned], "NativeModel"]


class Recorder:
    """A model for `play`. It answers from `answers`, and adds what is missing if it can `load`."""

    def __init__(self, answers: Answers, load: "Callable[[], NativeModel] | None" = None) -> None:
        self.answers, self._load = answers, load
        self.asked: dict[str, Ask] = {}

    def __call__(
        self, messages: list[Message], tools: list[Message] | None, window: int
    ) -> Completion | None:
        ask = tool_ask(messages, tools)
        self.asked[ask.key] = ask
        answer = self.answers.get(ask.key)
        if answer is None or ("text" not in answer and answer["tokens"] <= window):
            if not self._load:
                return None
            answer = self.answers[ask.key] = _answer(self._load(), ask, window)
        return completion_of(ask, answer, "recorded")


def _answer(model: "NativeModel", ask: Ask, window: int) -> dict[str, Any]:
    if (tokens := len(model.tokens_of(ask))) > window:
        return {"tokens": tokens}
    text = model.answer(ask).text or ""
    # The model also wrote the marker that ends its answer.
    return {"tokens": tokens, "written": len(model.written_tokens(text)) + 1, "text": text}


def _agents() -> Iterator[SupportAgent]:
    """The built-in agents, and two edits that a learner is likely to try first."""
    yield from map(built_in, BUILT_IN)
    yield SupportAgent(code_of(pieces.SHORTEN, pieces.NO_GUARD, pieces.DROPPING))
    yield replace(built_in("send_everything"), window=2000)


def _stored(file: Path) -> Answers:
    runs = load_runs(file) if file.exists() else {}
    is_current = (runs.get("model"), runs.get("revision")) == (GRANITE.name, GRANITE.revision)
    return dict(runs["answers"]) if is_current else {}


def _write(file: Path, answers: Answers) -> None:
    """One call to a line, in the order of the runs, so that a change is easy to review."""
    head = {"format": FORMAT, "version": VERSION, "model": GRANITE.name}
    opening = json.dumps(head | {"revision": GRANITE.revision}).removesuffix("}")
    lines = ",\n".join(f'"{key}": {json.dumps(each)}' for key, each in answers.items())
    unfinished = file.with_name(f".{file.name}.part")
    unfinished.write_text(f'{opening}, "answers": {{\n{lines}\n}}}}\n', encoding="utf-8")
    unfinished.replace(file)


def _problems(recorder: Recorder, file: Path) -> list[CourseError]:
    runs = [play(agent, each, recorder) for agent in _agents() for each in customers().values()]
    problems = [f"an agent failed. {run['error']}" for run in runs if run["stop"] == "error"]
    if unfinished := sum(run["stop"] == "needs_model" for run in runs):
        problems.append(f"some runs are not recorded: {unfinished} of {len(runs)}. {ADVICE}")
    if stale := recorder.answers.keys() - recorder.asked.keys():
        problems.append(f"some answers are stale, of another prompt: {len(stale)}. {ADVICE}")
    return [CourseError(each, file) for each in dict.fromkeys(problems)]


def runs_problems(file: Path = FILE) -> list[CourseError]:
    """What is missing or stale. This needs no model."""
    return _problems(Recorder(_stored(file)), file)


def record_runs(load: Load, file: Path = FILE) -> list[CourseError]:
    """Runs only what is missing, and saves as it goes. What nothing leads to is removed."""
    if not runs_problems(file):
        return []
    load(GRANITE)  # Inside a run, a failure to load would be taken for the agent's own error.
    recorder = Recorder(_stored(file), lambda: load(GRANITE))
    for customer in customers().values():
        for agent in _agents():
            play(agent, customer, recorder)
        _write(file, recorder.answers)
    _write(file, {key: recorder.answers[key] for key in recorder.asked if key in recorder.answers})
    return runs_problems(file)


def verify_runs(load: Load, tolerance: float, file: Path = FILE) -> list[CourseError]:
    """Words may differ from the recording only where the model is nearly torn between two."""
    recorder = Recorder(_stored(file))
    if problems := _problems(recorder, file):
        return problems
    model = load(GRANITE)
    for key, ask in sorted(recorder.asked.items(), key=lambda each: each[1].pieces):
        stored, said = recorder.answers[key], ""
        answer = Answer(text=stored.get("text"), is_cut=stored.get("written", 0) > ask.most_written)
        if (tokens := len(model.tokens_of(ask))) != stored["tokens"]:
            said = f"{stored['tokens']} tokens, not {tokens}"
        elif answer.text is not None and model.doubt(ask, answer) > tolerance:
            said = f"“{excerpt(answer.text)}”, which the model does not write"
        if said:
            problems.append(CourseError(f"{key} has {said}. Delete that line, and record.", file))
    return problems
