"""Decide whether a learner's code passes, and if not, find the smallest case that shows why.

The code runs elsewhere, so each step here is a generator that asks for what it needs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import starmap
from traceback import format_exception_only

from whatfits.lab.exercise import shortcuts
from whatfits.lab.exercise.checks import (
    GENERATED_CASES,
    WRONG_THINGS_INSIDE,
    Case,
    Checks,
    Finding,
    Property,
)
from whatfits.lab.exercise.display import show, show_call
from whatfits.lab.exercise.learner import clipped
from whatfits.lab.exercise.lookalikes import find_lookalike
from whatfits.lab.exercise.naming import Trial, is_example, mistake_in
from whatfits.lab.exercise.remote import GARBLED, Asking, Broken, Notes, Wire, called
from whatfits.lab.exercise.running import Raised
from whatfits.lab.exercise.shrink import shrink
from whatfits.lab.shared.drawing import Drawing


@dataclass(frozen=True)
class Result:
    """Plain text only. `feedback_code` names the feedback, and is "passed" for a pass."""

    feedback_code: str
    call: str = ""
    where: str = ""
    expected: str = ""
    returned: str = ""
    traceback: str = ""
    printed: str = ""
    can_draw: bool = False
    task: int = 0
    scores: Sequence[Sequence[str]] = ()
    is_unseen: bool = False
    """Whether it fails only on cases that the page does not have."""
    properties: Mapping[str, bool] = field(default_factory=dict)


def _size(trial: Trial) -> int:
    return len(repr(trial.case))


def _evidence(feedback_code: str, error: BaseException | None) -> Result:
    """The call, the line and the message of an error."""
    if not (call := called(error)):
        return Result(
            feedback_code, traceback="".join(format_exception_only(error)).strip() if error else ""
        )
    names = [*call.function._parameters, *(f"argument{n + 1}" for n in range(len(call.arguments)))]
    given = dict(zip(names, call.arguments, strict=False))
    shown = show_call(call.function.__name__, given)
    return Result(feedback_code, shown, traceback=call.notes.traceback, printed=call.notes.printed)


def _broken_off(broken: Broken) -> Result:
    notes = broken.notes
    return Result(notes.fault, traceback=notes.traceback, printed=notes.printed)


def _satisfies(trial: Trial, wanted: Property) -> bool:
    if not wanted.holds or trial.feedback_code in ("error", "nothing", "type"):
        return not trial.feedback_code
    try:
        return bool(wanted.holds(trial.case, trial.want, trial.got))
    except (*WRONG_THINGS_INSIDE, IndexError, ValueError):
        return False


class Judge:
    def __init__(self, checks: Checks, code: str, scenario: object = None) -> None:
        """`scenario` is the lesson's own, as it was written, for checks that `examine`."""
        self._checks, self._code, self._scenario = checks, code, scenario
        self._wire = Wire(checks, code)
        self._loading: Notes | None = None
        self._trials: list[Trial] = []

    def load(self) -> Asking[Result | str]:
        """The failure; or, if there is a function to call, how its Python described the globals."""
        try:
            self._loading, feedback_code = yield from self._wire.load()
        except Broken as broken:
            return _broken_off(broken)
        if feedback_code or not callable(self._wire.names.get(self._checks.function_name)):
            traceback, printed = self._loading.traceback, self._loading.printed
            feedback_code, where = (feedback_code == "syntax" and find_lookalike(self._code)) or (
                feedback_code,
                "",
            )
            return Result(
                feedback_code or "missing", where=where, traceback=traceback, printed=printed
            )
        return self._wire.described

    def check(self) -> Asking[Result]:
        if not self._loading and isinstance(loaded := (yield from self.load()), Result):
            return loaded
        try:
            return (yield from self._judge())
        except Broken as broken:
            return _broken_off(broken)

    def mark(self) -> Asking[Result]:
        """A Check, and which properties the code has. A pass has all of the lesson's own."""
        result, checks = (yield from self.check()), self._checks
        found = dict.fromkeys(checks.properties, True) if result.feedback_code == "passed" else {}
        for name, each in {**checks.properties, **checks.further}.items():
            if name in checks.further or name not in found:
                found[name] = yield from self.has(each)
        return replace(result, properties=found)

    def has(self, wanted: Property) -> Asking[bool]:
        """After a `check`."""
        if not self._trials:
            return False
        wire, proves = self._wire, wanted.proves
        cases, wire.is_lessons_turn = list(wanted.cases), bool(proves)
        try:
            if proves:
                return bool((yield from wire.settle(lambda: proves(wire.names, self._scenario))))
            trials = (yield from self.trials(cases)) if cases else self._trials
        except (Exception, Broken):
            return False
        if trials[-1].notes.fault:  # The cases after that one were never run.
            return False
        about = [t for t in trials if not wanted.where or wanted.where(t.case, t.want)]
        return bool(about) and all(_satisfies(each, wanted) for each in about)

    def draw(self, scenario: object) -> Asking[Drawing]:
        wire = self._wire
        wire.forget()  # Or a long drag would fill the memory.
        wire.forbidden, wire.is_lessons_turn = [], True
        try:
            if not self._loading:
                self._loading, _ = yield from wire.load()
            function = wire.names.get(self._checks.function_name)
            drawing = yield from wire.settle(lambda: self._checks.draw(function, scenario))
        except Broken as broken:
            return Drawing(remark=broken.notes.traceback.rpartition("\n")[2] or broken.notes.fault)
        except Exception as error:
            return Drawing(remark=_evidence("", error).traceback.rpartition("\n")[2])
        return drawing if isinstance(drawing, Drawing) else Drawing()

    def trials(self, cases: list[Case]) -> Asking[list[Trial]]:
        """Up to the first that breaks off."""
        answers = yield from self._wire.settle(partial(self._answers, cases))
        return (yield from self._wire.settle(lambda: [self._trial(*each) for each in answers]))

    def _judge(self) -> Asking[Result]:
        checks = self._checks
        trials = self._trials = yield from self.trials(checks.cases)
        if trials[-1].notes.fault:
            return self._report(trials[-1], trials[-1].notes.fault)
        shown, new = trials[: len(checks.shown)], trials[len(checks.shown) :]
        if not (failure := next((trial for trial in trials if trial.feedback_code), None)):
            printed = self._printed(*(trial.notes for trial in shown))
            result = (yield from self._examined()) or Result("passed", can_draw=True)
            return result if result.call else replace(result, printed=printed)

        def fails_alike(trial: Trial) -> bool:
            return trial.feedback_code == failure.feedback_code and type(trial.error) is type(
                failure.error
            )

        is_alike: Callable[[Trial], bool] = fails_alike
        feedback_code = (
            "all_required"
            if shortcuts.tried_to_require(failure)
            else failure.feedback_code or "wrong"
        )
        suspected = [*shortcuts.suspected(checks, self._code), *checks.mistakes]
        if shortcuts.is_memorised(self._code, shown, new):
            feedback_code = "memorised"
        elif mistake := mistake_in(checks, trials, suspected):
            feedback_code, is_alike = mistake.feedback_code, partial(is_example, checks, mistake)
        result = self._report((yield from self._smallest(trials, is_alike)), feedback_code)
        seen = trials[: len(shown) + GENERATED_CASES]
        return replace(result, is_unseen=not any(trial.feedback_code for trial in seen))

    def _examined(self) -> Asking[Result | None]:
        """What cannot be asked case by case, such as how a whole set of tasks goes."""
        if not (examine := self._checks.examine):
            return None
        self._wire.is_lessons_turn = True
        try:
            found = yield from self._wire.settle(lambda: examine(self._wire.names, self._scenario))
        except Exception as error:
            found = Finding("error", error=error)
        if not isinstance(found, Finding):
            return None
        return replace(
            _evidence(found.feedback_code, found.error),
            where=found.where,
            expected=found.expected,
            returned=found.returned,
            can_draw=found.feedback_code != "error",
            task=found.task,
            scores=[[*map(str, row)] for row in found.scores],
        )

    def _answers(self, cases: list[Case]) -> list[tuple[Case, object, Notes, bool]]:
        """Each with whether it is all plain data."""
        wire = self._wire
        answers: list[tuple[Case, object, Notes, bool]] = []
        for case in cases:
            objects_before = wire.objects_met
            try:
                got = wire.names[self._checks.function_name](*case.values())
            except Broken as broken:
                if broken.notes.fault == GARBLED:
                    raise
                return [*answers, (case, None, broken.notes, True)]
            except Exception as error:
                if not called(error):
                    raise
                got = Raised(error)
            notes = wire.last.notes if wire.last else Notes()
            answers.append((case, got, notes, wire.objects_met == objects_before))
        return answers

    def _trial(self, case: Case, got: object, notes: Notes, is_plain: bool) -> Trial:
        want = self._checks.expected(case)
        if notes.fault:
            return Trial(case, want, None, notes, None, notes.fault)
        if isinstance(got, Raised) and not isinstance(got.error, self._checks.raises):
            return Trial(case, want, None, notes, got.error, "error")
        if isinstance(got, tuple) and isinstance(want, list):
            got = list(got)
        if isinstance(got, float) and type(want) is int and got.is_integer():
            got = got if self._checks.diagnose else int(got)
        is_data = is_plain or callable(want) or isinstance(got, Raised)
        feedback_code = self._checks.verdict(case, want, got) if is_data else "type"
        return Trial(case, want, got, notes, None, feedback_code)

    def _smallest(self, trials: list[Trial], is_alike: Callable[[Trial], bool]) -> Asking[Trial]:
        def first_failure(cases: list[Case]) -> Asking[Trial | None]:
            valid = [*filter(self._checks.is_valid, cases)]
            answers = yield from self._wire.settle(partial(self._answers, valid))

            def first() -> Trial | None:
                return next(filter(is_alike, starmap(self._trial, answers)), None)

            return (yield from self._wire.settle(first))

        # Shrinking can get stuck, so it starts from several places.
        examples, ends = [*filter(is_alike, trials)], []
        for start in [examples[0], *sorted(examples, key=_size)[:3]]:
            ends.append((yield from shrink(start.case, first_failure)) or start)
        return min(ends, key=_size)

    def _printed(self, *all_notes: Notes) -> str:
        return clipped("".join(each.printed for each in (self._loading, *all_notes) if each))

    def _report(self, trial: Trial, feedback_code: str) -> Result:
        has_answer = not (trial.notes.fault or trial.error)
        return Result(
            feedback_code,
            call=show_call(self._checks.function_name, trial.case),
            expected=show(trial.want),
            returned=show(trial.got) if has_answer else "",
            traceback=trial.notes.traceback,
            printed=self._printed(trial.notes),
            can_draw=has_answer and trial.feedback_code not in ("nothing", "type"),
        )
