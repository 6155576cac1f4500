"""A lesson's checks.py, loaded. docs/lessons.md describes what it defines."""

import random
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from whatfits.lab.exercise.running import Raised
from whatfits.lab.shared.drawing import Drawing

Case = dict[str, Any]
"""A call's arguments, by name and in order."""

NEEDED = ("FUNCTION", "SHOWN", "generate", "expected", "diagnose", "draw")
GENERATED_CASES = 120
SEED = 17


class Finding(NamedTuple):
    """A failure that `examine` found: the name of its feedback, and what to show."""

    idea: str
    where: str = ""
    expected: str = ""
    returned: str = ""


class Checks:
    def __init__(self, source: str, file_name: str = "checks.py") -> None:
        names: dict[str, Any] = {"__name__": "checks"}
        exec(compile(source, file_name, "exec"), names)
        if missing := [name for name in NEEDED if name not in names]:
            raise NameError(f"define {', '.join(missing)}")
        self.function_name: str = names["FUNCTION"]
        self.shown: list[Case] = list(names["SHOWN"])
        self.library: list[Callable[..., object]] = list(names.get("LIBRARY", ()))
        self.raises: tuple[type[Exception], ...] = tuple(names.get("RAISES", ()))
        self.is_valid: Callable[[Case], bool] = names.get("valid", lambda _: True)
        self.draw: Callable[..., Drawing] = names["draw"]
        self.examine: Callable[..., Finding | None] | None = names.get("examine")
        self._names: Mapping[str, Any] = names

    def generated(self) -> list[Case]:
        """The same cases every time, from small to large."""
        rng = random.Random(SEED)
        return [self._names["generate"](rng, 1 + n // 15) for n in range(GENERATED_CASES)]

    def expected(self, case: Case) -> object:
        try:
            return self._names["expected"](**deepcopy(case))
        except self.raises as error:
            return Raised(error)

    def missed_idea(self, case: Case, want: object, got: object) -> str | None:
        """None where `got` is right, and otherwise the name of the feedback to give."""
        if got is None and want is not None:
            return "nothing"
        if isinstance(got, tuple) and isinstance(want, list):
            got = list(got)
        if not (isinstance(got, type(want) | Raised) or isinstance(want, Raised)):
            return None if got == want else "type"
        try:
            accepts = self._names.get("accepts")
            if accepts(case, want, got) if accepts else got == want:
                return None
            return str(self._names["diagnose"](case, want, got) or "wrong")
        except (TypeError, KeyError, AttributeError):  # The right container, with the wrong things.
            return "type"
