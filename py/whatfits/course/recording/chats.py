"""A lesson's chats, played from the answers in its runs.json."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from math import comb
from typing import Any

from whatfits.course.authoring.chat_plan import ChatPlan
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.plan import Plan
from whatfits.course.errors import CourseError
from whatfits.course.recording.file import ADVICE
from whatfits.course.recording.shop_runs import Playing, Recorder, RunsFile
from whatfits.inputs.fields import check_names
from whatfits.lab.agent.calls import ChatReading
from whatfits.lab.agent.dialogue import Dialogue
from whatfits.shop.playing import ChatRun

FILE = "runs.json"
MOST_LUCK = 0.01
"""A claim holds if luck alone would give so clear a lead less often than this."""


def _playing(chat: ChatPlan, seed: int = 0, tally: str = "") -> Playing:
    draw = chat.table.get("draw", 1) + 1000 * seed
    return Playing(chat.agent, chat.customer(seed), chat.temperature, draw, tally)


def _reruns(plan: Plan) -> Iterator[Playing]:
    """The failed chat again, with the solution and with each other right answer in it."""
    if plan.rerun:
        for file in (plan.folder / "solution.py", *sorted(plan.folder.glob("right/*.py"))):
            code = CourseFile.read(file).text
            yield _playing(plan.chats[plan.rerun].with_own(plan.joined_function, code))


def runs_file(plan: Plan) -> RunsFile:
    playings = [*map(_playing, plan.chats.values()), *_reruns(plan)]
    # A shop's chats are played one after another, since their prompts start alike.
    tries = [(seed, name) for name, chat in plan.chats.items() for seed in chat.seeds]
    playings += (_playing(plan.chats[name], seed, name) for seed, name in sorted(tries))
    return RunsFile(plan.folder / FILE, playings)


class PlayedChat:
    """One chat as the page shows it. A lesson's text can quote all that is public here."""

    def __init__(
        self, plan: ChatPlan, run: ChatRun, outcomes: list[bool], recorded: dict[str, Any]
    ) -> None:
        self.recorded = recorded
        self.plan, self.outcomes, self.is_served = plan, outcomes, run["served"]
        self.served, self.tries = sum(outcomes), len(outcomes)
        customer = plan.customer()
        dialogue = Dialogue(plan.agent, customer.says)
        dialogue.take(run)
        self.reading = ChatReading(dialogue, customer)
        self.answers = [turn["answer"] or "" for turn in run["turns"]]
        self.tokens = [call["tokens"] for call in run["calls"]]
        self.cached = [bill.cached for bill in self.reading.bills]
        self.calls, self.cost, self.window = len(self.tokens), self.reading.cost, plan.agent.window

    def beats(self, other: "PlayedChat") -> bool:
        """A sign test, on the shops in which only one of the two served its customer."""
        pairs = zip(self.outcomes, other.outcomes, strict=False)
        wins = [ours for ours, theirs in pairs if ours != theirs]
        as_clear = sum(comb(len(wins), n) for n in range(sum(wins), len(wins) + 1))
        return bool(as_clear / 2 ** len(wins) < MOST_LUCK)


class LessonChats:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._played: dict[str, PlayedChat] = {}

    @cached_property
    def _stored(self) -> Mapping[str, Any]:
        return RunsFile(self._plan.folder / FILE, []).stored

    def _play(self, playing: Playing) -> tuple[ChatRun, dict[str, Any]]:
        """The run, and the recorded answers that it used."""
        recorder = Recorder(self._stored["answers"])
        run = recorder.play(playing)
        return run, {k: recorder.answers[k] for k in recorder.asked if k in recorder.answers}

    @cached_property
    def _rerun_answers(self) -> dict[str, Any]:
        return {k: v for each in _reruns(self._plan) for k, v in self._play(each)[1].items()}

    def __getitem__(self, name: str) -> PlayedChat:
        check_names([name], self._plan.chats)
        if name not in self._played:
            chat = self._plan.chats[name]
            run, recorded = self._play(_playing(chat))
            outcomes = [mark == "1" for mark in self._stored["served"].get(name, "")]
            if run["stop"] == "error":
                raise self._plan.file.error(f"its agent failed. {run['error']}", "chats", name)
            if run["stop"] == "needs_model" or len(outcomes) != len(chat.seeds):
                raise self._plan.file.error(f"this chat is not recorded. {ADVICE}", "chats", name)
            self._played[name] = PlayedChat(chat, run, outcomes, recorded)
        return self._played[name]

    def answers_for(self, *names: str) -> dict[str, Any]:
        """What a page needs to play these chats again, and the exercise's chat with right code."""
        answers: dict[str, Any] = {}
        for name in names:
            answers |= self[name].recorded
        return answers | self._rerun_answers


def chat_problems(plan: Plan) -> Iterator[CourseError]:
    if problems := runs_file(plan).problems():
        yield from problems
        return
    chats = LessonChats(plan)
    for name, figure in plan.runs.items():
        for claim in figure.get("claims", ()):
            more, less = chats[claim["more"]], chats[claim["less"]]
            if not more.beats(less):
                problem = (
                    f"`{claim['more']}` serves {more.served} of {more.tries} customers and "
                    f"`{claim['less']}` serves {less.served} of {less.tries}, which may be luck. "
                    "Remove the claim, and have the lesson say that the effect did not appear."
                )
                yield plan.file.error(problem, "figures", name, "claims")
