"""Both ends in one Python, for code that is trusted: a lesson's own starter, solution and slips."""

from collections.abc import Mapping
from typing import TypeVar

from whatfits.lab.exercise.checks import Checks, Property
from whatfits.lab.exercise.judge import Judge, Result
from whatfits.lab.exercise.learner import Learner
from whatfits.lab.exercise.remote import Asking
from whatfits.lab.shared.drawing import Drawing

T = TypeVar("T")


class Candidate:
    def __init__(self, checks: Checks, code: str, scenario: object = None) -> None:
        self.judge, self._learner = Judge(checks, code, scenario), Learner()

    def answering(self, work: Asking[T]) -> T:
        try:
            request = next(work)
            while True:
                request = work.send(self._learner.answer(request))
        except StopIteration as end:
            result: T = end.value
            return result

    def check(self) -> Result:
        return self.answering(self.judge.check())

    def mark(self) -> Result:
        return self.answering(self.judge.mark())

    def lacks(self, properties: Mapping[str, Property]) -> list[str]:
        """Unlike `mark`, it takes none for granted after a pass."""
        if properties:
            self.check()
        return [n for n, each in properties.items() if not self.answering(self.judge.has(each))]

    def draw(self, scenario: object) -> Drawing:
        return self.answering(self.judge.draw(scenario))
