"""Decide whether a learner's code passes, and if not, find the smallest case that shows why."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

from whatfits.lab.exercise.checks import Case, Checks, Finding
from whatfits.lab.exercise.display import show, show_call
from whatfits.lab.exercise.running import Attempt, Raised, attempt, load
from whatfits.lab.exercise.shortcuts import is_memorised, shortcut_in
from whatfits.lab.exercise.shrink import shrink
from whatfits.lab.shared.drawing import Drawing

MOST_SHOWN_OUTPUT = 3000


@dataclass(frozen=True)
class Result:
    """Plain text only. `idea` names the feedback, and is "passed" for a pass."""

    idea: str
    call: str = ""
    where: str = ""
    expected: str = ""
    returned: str = ""
    traceback: str = ""
    printed: str = ""
    can_draw: bool = False


class _Trial(NamedTuple):
    case: Case
    want: object
    run: Attempt
    idea: str | None


def _clipped(printed: str) -> str:
    return printed[:MOST_SHOWN_OUTPUT] + "…" * (len(printed) > MOST_SHOWN_OUTPUT)


class Candidate:
    def __init__(self, checks: Checks, code: str, scenario: object = None) -> None:
        """`scenario` is the lesson's own, as it was written, for checks that `examine`."""
        self._checks, self._code, self._scenario = checks, code, scenario
        self._forbidden = {function.__code__ for function in checks.library}
        self._loading = load(code)
        self._names = names = self._loading.value if isinstance(self._loading.value, dict) else {}
        self._function: Callable[..., object] = names.get(checks.function_name)  # type: ignore[assignment]

    def check(self) -> Result:
        loading = self._loading
        if loading.error or not callable(self._function):
            idea = "syntax" if isinstance(loading.error, SyntaxError) else "error"
            idea = loading.fault or (idea if loading.error else "missing")
            return Result(idea, traceback=loading.traceback, printed=_clipped(loading.printed))

        trials = []
        for case in self._checks.shown + self._checks.generated():
            trials.append(trial := self._try(case))
            if trial.run.fault:
                return self._report(trial, trial.run.fault)
        failure = next((trial for trial in trials if trial.idea), None)
        shown, new = trials[: len(self._checks.shown)], trials[len(self._checks.shown) :]
        if not failure:
            printed = loading.printed + "".join(trial.run.printed for trial in shown)
            return self._examined() or Result("passed", printed=_clipped(printed), can_draw=True)

        smallest = self._smallest(failure, trials)
        answers = [[trial.run.value for trial in group] for group in (shown, new)]
        if is_memorised([trial.want for trial in shown], *answers):
            return self._report(smallest, "memorised")
        return self._report(smallest, shortcut_in(self._code) or smallest.idea or "wrong")

    def draw(self, scenario: object) -> Drawing:
        run = attempt(lambda: self._checks.draw(self._call, scenario))
        if isinstance(run.value, Drawing):
            return run.value
        return Drawing(remark=run.traceback.rpartition("\n")[2] or run.fault)

    def _examined(self) -> Result | None:
        """What cannot be asked case by case, such as how a whole set of tasks goes."""
        if not (examine := self._checks.examine):
            return None
        run = attempt(lambda: examine(self._names, self._scenario), self._forbidden)
        printed = _clipped(run.printed)
        if run.error or run.fault:
            return Result(run.fault or "error", traceback=run.traceback, printed=printed)
        if isinstance(run.value, Finding):
            return Result(**run.value._asdict(), printed=printed, can_draw=True)
        return None

    def _call(self, *arguments: object) -> object:
        value = self._function(*arguments)
        return list(value) if isinstance(value, Iterator) else value

    def _try(self, case: Case) -> _Trial:
        want, arguments = self._checks.expected(case), deepcopy(list(case.values()))
        run = attempt(lambda: self._call(*arguments), self._forbidden)
        if isinstance(run.error, self._checks.raises):
            run.value = Raised(run.error)
        elif run.error or run.fault:
            return _Trial(case, want, run, run.fault or "error")
        return _Trial(case, want, run, self._checks.missed_idea(case, want, run.value))

    def _smallest(self, failure: _Trial, trials: list[_Trial]) -> _Trial:
        def is_alike(trial: _Trial) -> bool:
            return trial.idea == failure.idea and type(trial.run.error) is type(failure.run.error)

        def fails_alike(case: Case) -> _Trial | None:
            trial = self._try(case) if self._checks.is_valid(case) else None
            return trial if trial and is_alike(trial) else None

        def size(trial: _Trial) -> int:
            return len(repr(trial.case))

        # Shrinking can get stuck, so it starts from several places.
        starts = [failure, *sorted(filter(is_alike, trials), key=size)[:3]]
        return min((shrink(each.case, fails_alike) or each for each in starts), key=size)

    def _report(self, trial: _Trial, idea: str) -> Result:
        run = trial.run
        has_answer = not run.fault and (not run.error or isinstance(run.value, Raised))
        return Result(
            idea,
            call=show_call(self._checks.function_name, trial.case),
            expected=show(trial.want),
            # Even writing the value out can run the learner's code, in a __repr__.
            returned=str(attempt(lambda: show(run.value)).value or "") if has_answer else "",
            traceback=run.traceback,
            printed=_clipped(self._loading.printed + run.printed),
            can_draw=has_answer and idea not in ("nothing", "type"),
        )
