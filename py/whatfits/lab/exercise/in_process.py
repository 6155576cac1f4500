"""Both ends in one Python, for code that is trusted: a lesson's starter, solution and slips."""

from collections.abc import Mapping
from typing import TypeVar

from whatfits.lab.exercise import lesson_code
from whatfits.lab.exercise.calls import Work, finish
from whatfits.lab.exercise.checks import Checks, Property
from whatfits.lab.exercise.judge import Judge, Result
from whatfits.lab.exercise.learner import Learner
from whatfits.lab.shared.drawing import Drawing

T = TypeVar("T")


class Candidate:
    def __init__(self, checks: Checks, code: str, scenario: object = None) -> None:
        self.judge, self._learner = Judge(checks, code, scenario), Learner()
        self._checks, self._code = checks, code

    def answering(self, work: Work[T]) -> T:
        return finish(work, lambda request: self._learner.answer(self._code, request))

    def check(self) -> Result:
        return self.answering(self.judge.check())

    def mark(self) -> Result:
        return self.answering(self.judge.mark())

    def lacks(self, properties: Mapping[str, Property]) -> list[str]:
        """Unlike `mark`, it takes none for granted after a pass."""
        self.check()
        return [name for name in properties if not self.answering(self.judge.has(name))]

    def draw(self, scenario: object) -> Drawing:
        names = self._learner.names_of(self._code)
        return lesson_code.draw(names, self._checks.drawing_source, scenario)
