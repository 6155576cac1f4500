"""Name a mistake only when every case bears it out. Otherwise the failing call must do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from whatfits.lab.exercise.checks import Case, Checks, Mistake
from whatfits.lab.exercise.remote import Notes


@dataclass(frozen=True)
class Trial:
    case: Case
    want: object
    got: object
    notes: Notes
    error: Exception | None
    """One that is no answer."""
    feedback_code: str | None
    """None where the answer is right."""


def _can_tell(mistake: Mistake, trial: Trial) -> bool:
    if mistake.where:
        return bool(mistake.where(trial.case, trial.want))
    return bool(mistake.like or trial.feedback_code)


def _bears_out(checks: Checks, mistake: Mistake, trial: Trial) -> bool:
    if trial.error or trial.notes.fault:
        return False
    if mistake.like:
        return not checks.verdict(trial.case, checks.answer_of(mistake.like, trial.case), trial.got)
    if trial.feedback_code in ("nothing", "type") or not mistake.shows:
        return False
    return bool(mistake.shows(trial.case, trial.want, trial.got))


def is_example(checks: Checks, mistake: Mistake, trial: Trial) -> bool:
    return (
        bool(trial.feedback_code)
        and _can_tell(mistake, trial)
        and _bears_out(checks, mistake, trial)
    )


def has(checks: Checks, mistake: Mistake, trials: Sequence[Trial]) -> bool:
    telling = (trial for trial in trials if _can_tell(mistake, trial))
    is_borne_out = all(_bears_out(checks, mistake, trial) for trial in telling)
    return is_borne_out and any(is_example(checks, mistake, trial) for trial in trials)


def mistake_in(
    checks: Checks, trials: Sequence[Trial], suspected: Iterable[Mistake]
) -> Mistake | None:
    return next((each for each in suspected if has(checks, each, trials)), None)
