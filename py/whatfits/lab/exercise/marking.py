"""The judge's worker for `whatfits grade`, which sees the same answers from many students.

Every student's code is run on every case. But where it answers exactly as some earlier code did,
the judge need not work out again what to ask next, or what the verdict is.
"""

import re
from collections import deque
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.judge import Judge, Result
from whatfits.lab.exercise.remote import Asking
from whatfits.lab.exercise.worker import step
from whatfits.lab.kinds import kind_named

MOST_REMEMBERED = 6


class _Dialogue(NamedTuple):
    about: tuple[str, str]
    """All that the verdict took from the code itself, rather than from its answers."""
    asks: list[str]
    answers: list[str]
    result: Result


class Marker:
    def __init__(self, checks: Checks, scenario: object) -> None:
        self._checks, self._scenario = checks, scenario
        self._known: deque[_Dialogue] = deque(maxlen=MOST_REMEMBERED)
        self._reads_globals = bool(checks.examine) or any(p.proves for p in checks.further.values())

    def mark(self, code: str) -> Asking[Result]:
        judge = Judge(self._checks, code, self._scenario)
        loaded = yield from judge.load()
        if isinstance(loaded, Result):
            return replace(loaded, properties=dict.fromkeys(self._checks.properties, False))
        # A pass depends on the code's other globals only if the checks can look at them.
        seen = re.sub(r" at 0x[0-9a-f]+>", "", loaded) if self._reads_globals else ""
        as_a_pass, as_a_failure = (seen, ""), (seen, code)
        alike = [each for each in self._known if each.about in (as_a_pass, as_a_failure)]
        answers: list[str] = []
        while alike:
            if len(alike[0].asks) == (n := len(answers)):
                self._known.remove(alike[0])
                self._known.append(alike[0])
                return alike[0].result
            answers.append((yield f"{alike[0].asks[n]} {code}"))
            alike = [each for each in alike if each.answers[n : n + 1] == answers[n:]]

        work, asks = judge.mark(), list[str]()
        try:
            ask = next(work)
            while True:
                if len(answers) == len(asks):
                    answers.append((yield ask))
                asks.append(ask.partition(" ")[0])
                ask = work.send(answers[len(asks) - 1])
        except StopIteration as end:
            result: Result = end.value
        about = as_a_pass if result.feedback_code == "passed" else as_a_failure
        self._known.append(_Dialogue(about, asks, answers, result))
        return result


@lru_cache(maxsize=64)
def _marker(
    checks: str, further: str, kind: str, start: str, variant: int, seed: int | None
) -> Marker:
    loaded = Checks(checks, variant=variant, seed=seed)
    loaded.add_further(further)
    return Marker(loaded, kind_named(kind).load(start))


def _begin(request: dict[str, Any]) -> Asking[Result]:
    task = (request[name] for name in ("checks", "further", "kind", "start", "variant", "seed"))
    return _marker(*task).mark(request["code"])


def handle(message: str, send_partial: object) -> str:
    return step(message, _begin)
