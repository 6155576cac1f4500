"""A lesson's checks.py, loaded. docs/lessons.md describes what it defines."""

import ast
import random
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

from whatfits.lab.exercise.running import Raised
from whatfits.lab.exercise.values import LESSON_MODULE
from whatfits.lab.shared.drawing import Drawing

Case = dict[str, Any]
"""A call's arguments, by name and in order."""

NEEDED = ("FUNCTION", "SHOWN", "generate", "expected", "draw")
GENERATED_CASES = 120
SEED = 17
WRONG_THINGS_INSIDE = (TypeError, KeyError, AttributeError)
"""What a lesson's code raises on the right container with the wrong things in it."""
_NOT_YET = object()


class Finding(NamedTuple):
    """What `examine` found: the name of its feedback, and what to show."""

    feedback_code: str
    where: str = ""
    expected: str = ""
    returned: str = ""
    error: Exception | None = None
    """Raised by the learner's code. Its call, line and message are shown."""
    task: int = 0
    """The task of a replay to bring into view, from 1."""
    scores: Sequence[tuple[str, object, object]] = ()
    """Each is a measure's name, the learner's value and the reference's. A pass can have them."""


class Mistake(NamedTuple):
    """Feedback that is given only if the learner's answers bear it out on every case."""

    feedback_code: str
    like: Callable[..., object] | None = None
    """A function that makes this mistake. The learner's must give the same answers."""
    shows: Callable[[Case, Any, Any], object] | None = None
    """Or: whether `(case, want, got)` shows it. Every wrong answer must."""
    where: Callable[[Case, Any], object] | None = None
    """The `(case, want)` that can tell. Then all of those must, and the others do not count."""


class Property(NamedTuple):
    """A part of being right, for which `grade` gives credit."""

    where: Callable[[Case, Any], object] | None = None
    """The `(case, want)` that it is about. Each needs a right answer."""
    holds: Callable[[Case, Any, Any], object] | None = None
    """Or not a right answer, but one for which this is true of `(case, want, got)`."""
    cases: Sequence[Case] = ()
    """Its own, in place of the shown and generated ones."""
    proves: Callable[[Mapping[str, Any], Any], object] | None = None
    """Or none of those: it is given the learner's globals and the scenario, as `examine` is."""


def symptoms(
    faults: Callable[[Case, Any, Any], Collection[str]],
    where: Mapping[str, Callable[[Case, Any], object] | None],
) -> list[Mistake]:
    """A Mistake for each name that `faults` can give, with the cases that can tell, if known."""

    def shows(feedback_code: str) -> Callable[[Case, Any, Any], bool]:
        return lambda *trial: feedback_code in faults(*trial)

    return [
        Mistake(feedback_code, shows=shows(feedback_code), where=cases)
        for feedback_code, telling in where.items()
        for cases in dict.fromkeys([None, telling])
    ]


class Checks:
    def __init__(
        self, source: str, file_name: str = "checks.py", variant: int = 1, seed: int | None = None
    ) -> None:
        """`variant` is the student's, from 1. `seed` is the one that only `grade` has."""
        names: dict[str, Any] = {"__name__": LESSON_MODULE}
        exec(compile(source, file_name, "exec"), names)
        self.variants: int = names.get("VARIANTS", 1) if "for_student" in names else 1
        if "for_student" in names:
            names |= names["for_student"](1 + (variant - 1) % self.variants, seed)
        if missing := [name for name in NEEDED if name not in names]:
            raise NameError(f"define {', '.join(missing)}")
        self._source, self._seed = source, seed
        self._wanted: dict[int, object] = {}
        self.names: Mapping[str, Any] = names
        self.function_name: str = names["FUNCTION"]
        self.shown: list[Case] = list(names["SHOWN"])
        self.library: list[Callable[..., object]] = list(names.get("LIBRARY", ()))
        self.raises: tuple[type[Exception], ...] = tuple(names.get("RAISES", ()))
        self.is_valid: Callable[[Case], bool] = names.get("valid", lambda _: True)
        self.draw: Callable[..., Drawing] = names["draw"]
        self.examine: Callable[..., Finding | None] | None = names.get("examine")
        self.mistakes = [each for each in names.get("MISTAKES", ()) if isinstance(each, Mistake)]
        self.diagnose: Callable[..., object] | None = names.get("diagnose")
        self.properties, self.further = _properties_in(names), dict[str, Property]()

    def add_further(self, source: str, file_name: str = "further.py") -> None:
        """An instructor's own PROPERTIES. That file sees every name of checks.py."""
        names = {**self.names, "Property": Property, "PROPERTIES": None}
        exec(compile(source, file_name, "exec"), names)
        self.further = _properties_in(names)

    @cached_property
    def cases(self) -> list[Case]:
        """Those that the page checks, and then those of the seed."""
        unseen = [] if self._seed is None else self.generated(self._seed)
        cases = [*self.shown, *self.generated(), *unseen]
        self._wanted = dict.fromkeys(map(id, cases), _NOT_YET)
        return cases

    def generated(self, seed: int = SEED) -> list[Case]:
        """The same cases every time, from small to large."""
        rng = random.Random(seed)
        return [self.names["generate"](rng, 1 + n // 15) for n in range(GENERATED_CASES)]

    def answer_of(self, function: Callable[..., object], case: Case) -> object:
        try:
            return function(**deepcopy(case))
        except self.raises as error:
            return Raised(error)

    def expected(self, case: Case) -> object:
        """Worked out once for each of `cases`, however many students are checked on it."""
        if (want := self._wanted.get(id(case), _NOT_YET)) is _NOT_YET:
            want = self.answer_of(self.names["expected"], case)
            if id(case) in self._wanted:
                self._wanted[id(case)] = want
        return want

    def verdict(self, case: Case, want: object, got: object) -> str | None:
        """None where `got` is right. Else "nothing", "type", "wrong" or what `diagnose` says."""
        if got is None and want is not None:
            return "nothing"
        is_alike = isinstance(got, type(want) | Raised) or (callable(want) and callable(got))
        if not (is_alike or isinstance(want, Raised)):
            return None if got == want else "type"
        try:
            accepts = self.names.get("accepts")
            if accepts(case, want, got) if accepts else got == want:
                return None
            if self.diagnose:
                return str(self.diagnose(case, want, got) or "wrong")
        except WRONG_THINGS_INSIDE:
            return "type"
        if isinstance(want, list) and isinstance(got, list) and want:
            return "wrong" if {*map(type, got)} <= {*map(type, want)} else "type"
        return "wrong"

    def source_of(self, classes: Collection[str]) -> str:
        """The statements that these classes need, and no others."""
        if not classes:
            return ""
        needed, statements = {*classes, "*", "annotations"}, ast.parse(self._source).body
        taken: set[ast.stmt] = set()
        while more := [s for s in statements if s not in taken and _bound_by(s) & needed]:
            taken.update(more)
            needed |= {n.id for s in more for n in ast.walk(s) if isinstance(n, ast.Name)}
        return "\n".join(ast.unparse(each) for each in statements if each in taken)


def _properties_in(names: Mapping[str, Any]) -> dict[str, Property]:
    given = found if isinstance(found := names.get("PROPERTIES"), dict) else {}
    return {str(name): each for name, each in given.items() if isinstance(each, Property)}


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return {statement.name}
    nodes = list(ast.walk(statement))
    imported = {(n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)}
    return imported | {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
