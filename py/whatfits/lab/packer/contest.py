"""The learner's function against its rivals, judged by a model's answers."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from whatfits.core.replay.answers import RIVALS, Question
from whatfits.core.replay.sample_questions import sample_questions
from whatfits.lab.answers.asking import Ask, plain_ask
from whatfits.lab.answers.known import Found, KnownAnswers, Origin
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.packer.scenario_file import dump_scenario
from whatfits.lab.shared.drawing import Drawing

questions = cache(sample_questions)


class Response(NamedTuple):
    found: Found
    text: str
    is_right: bool


class Entrant(NamedTuple):
    name: str
    attempts: list[Response]

    @property
    def answered(self) -> int:
        return sum(each.found.is_whole for each in self.attempts)

    @property
    def right(self) -> int:
        return sum(each.is_right for each in self.attempts)

    @property
    def tokens(self) -> int:
        return sum(each.found.answer.tokens for each in self.attempts if each.found.answer)


class Contest(NamedTuple):
    entrants: list[Entrant]
    questions: list[Question]
    failure: str
    """What the learner's function raised, where it did."""

    @property
    def origin(self) -> Origin:
        return Origin.of(attempt.found for each in self.entrants for attempt in each.attempts)


def contest_scenarios() -> list[str]:
    """One for each question, for a lesson's `draw` to run the learner's function on."""
    return [dump_scenario(Scenario(q.room, q.items, counter="words")) for q in questions()]


@cache
def rivals_asks() -> dict[str, list[Ask]]:
    return {
        name: [plain_ask(each.prompt(choose(list(each.items), each.room))) for each in questions()]
        for name, choose in RIVALS.items()
    }


def _own_ask(question: Question, drawing: Drawing) -> Ask:
    return plain_ask(question.prompt(i.key for i in question.items if i.key in drawing.kept))


def contest_for(drawings: Sequence[Drawing], known: KnownAnswers) -> Contest:
    """`drawings` are the learner's, one for each question, or none."""

    def attempt(question: Question, ask: Ask) -> Response:
        found = known.comparable(ask)
        text = (found.answer and found.answer.text) or ""
        return Response(found, text, found.is_whole and question.is_answered_by(text))

    failure = next((each.remark for each in drawings if each.remark and not each.kept), "")
    own = {"yours": [*map(_own_ask, questions(), drawings)]} if drawings and not failure else {}
    asks = own | rivals_asks()
    entrants = [Entrant(name, [*map(attempt, questions(), asks[name])]) for name in asks]
    return Contest(entrants, questions(), failure)
