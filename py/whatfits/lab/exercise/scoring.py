"""Score a design exercise: keep these facts within this many tokens, on runs not seen before."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from whatfits.core.counters import count_chars
from whatfits.core.items import ContextItem
from whatfits.core.text.facts import items_with_fact
from whatfits.lab.exercise.calls import LearnerFunction, Work, call_each
from whatfits.lab.exercise.checks import Case, Finding, Property
from whatfits.lab.exercise.display import show

PASS_PERCENT = 90
RUNS = 20


class NeededFact(NamedTuple):
    words: str
    feedback_code: str
    """The feedback, if facts like this one are what is lost most."""
    source: str
    """Where the run had it."""


class Unseen(NamedTuple):
    case: Case
    """The arguments of the call, one of which must be `budget`."""
    facts: Sequence[NeededFact]


Sends = Callable[[Case, Any], tuple[str, int]]
"""What an answer puts into the window, and how many tokens that takes."""


class _Attempt(NamedTuple):
    run: Unseen
    answer: object
    tokens: int
    lost: list[NeededFact]

    @property
    def fits(self) -> bool:
        return bool(self.tokens <= self.run.case["budget"])


def _as_text(case: Case, answer: str) -> tuple[str, int]:
    return answer, count_chars(answer)


def _attempt(run: Unseen, answer: object, sends: Sends) -> _Attempt:
    text, tokens = sends(run.case, answer)
    sent = [ContextItem("sent", text, "history", 0)]
    lost = [fact for fact in run.facts if not items_with_fact(fact.words, sent)]
    return _Attempt(run, answer, tokens, lost)


def _attempts(runs: Sequence[Unseen], answers: Sequence[object], sends: Sends) -> list[_Attempt]:
    return [_attempt(run, answer, sends) for run, answer in zip(runs, answers, strict=True)]


def _measures(attempts: Sequence[_Attempt]) -> dict[str, str]:
    facts = sum(len(each.run.facts) for each in attempts)
    return {
        "facts": f"{facts - sum(len(each.lost) for each in attempts)} / {facts}",
        "within": f"{sum(each.fits for each in attempts)} / {len(attempts)}",
        "tokens": f"{round(sum(each.tokens for each in attempts) / len(attempts)):,}",
    }


def _verdict(attempts: Sequence[_Attempt]) -> Finding:
    if over := next((each for each in attempts if not each.fits), None):
        where = f"{over.tokens:,} > {over.run.case['budget']:,}"
        return Finding("over", where, returned=show(over.answer))
    lost = [(fact, each) for each in attempts for fact in each.lost]
    if 100 * len(lost) <= (100 - PASS_PERCENT) * sum(len(each.run.facts) for each in attempts):
        return Finding("passed")
    [(feedback_code, _)] = Counter(fact.feedback_code for fact, _ in lost).most_common(1)
    fact, attempt = next(pair for pair in lost if pair[0].feedback_code == feedback_code)
    return Finding(feedback_code, fact.source, show(fact.words), show(attempt.answer))


def score(
    function: Callable[..., object],
    reference: Callable[..., object],
    runs: Sequence[Unseen],
    sends: Sends = _as_text,
) -> Finding | Work[Finding]:
    """For `examine` to return. A pass needs every run within budget, and PASS_PERCENT of facts."""
    calls = [run.case.values() for run in runs]

    def finding(answers: list[object]) -> Finding:
        wanted = [reference(*arguments) for arguments in calls]
        for want, got in zip(wanted, answers, strict=True):
            if not isinstance(list(got) if isinstance(got, tuple) else got, type(want)):
                return Finding("type", returned=show(got))
        own, best = (_attempts(runs, each, sends) for each in (answers, wanted))
        theirs = _measures(best)
        scores = [(name, value, theirs[name]) for name, value in _measures(own).items()]
        return _verdict(own)._replace(scores=scores)

    if not isinstance(function, LearnerFunction):  # Then it can simply be called.
        return finding([function(*arguments) for arguments in calls])

    async def ask() -> Finding:
        return finding(await call_each(function, calls))

    return ask()


def keeps(
    feedback_code: str, name: str, runs: Callable[[], Sequence[Unseen]], sends: Sends = _as_text
) -> Property:
    """That the function `name` keeps PASS_PERCENT of such facts. A run over budget keeps none."""

    async def proves(names: Mapping[str, Any], scenario: object) -> bool:
        answers = await call_each(names[name], [run.case.values() for run in runs()])
        kept = [
            attempt.fits and fact not in attempt.lost
            for attempt in _attempts(runs(), answers, sends)
            for fact in attempt.run.facts
            if fact.feedback_code == feedback_code
        ]
        return 100 * sum(kept) >= PASS_PERCENT * len(kept)

    return Property(proves=proves)


def runs_for(variant: int, seed: int | None, make: Callable[[Random], Unseen]) -> list[Unseen]:
    """A student's own runs, and under `grade` as many again that they never had."""
    streams = [Random(f"{variant} {each}") for each in dict.fromkeys([None, seed])]
    return [make(rng) for rng in streams for _ in range(RUNS)]
