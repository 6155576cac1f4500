"""Ways round an exercise. The code only raises the suspicion: its answers have to confirm it."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from whatfits.core.items import ContextItem
from whatfits.lab.exercise.checks import Checks, Mistake
from whatfits.lab.exercise.naming import Trial

SHORTCUTS = ("memorised", "raised_window", "all_required")
_LIMITS = {"window", "usable", "budget", "room"}
_ENDLESS = 10**9


def _nodes(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _enlargement(node: ast.AST) -> tuple[str, Callable[[int], int]] | None:
    """The limit that a statement such as `window += 100` raises, and how."""
    match node:
        case ast.AugAssign(ast.Name(name), op, ast.Constant(int(n))) | ast.Assign(
            [ast.Name(name)], ast.BinOp(ast.Name(), op, ast.Constant(int(n)))
        ) if isinstance(op, ast.Add | ast.Mult):
            return name, lambda limit: limit + n if isinstance(op, ast.Add) else limit * n
        case ast.Assign([ast.Name(name)], ast.Constant(int(n))) if n > 1:
            return name, lambda _: n
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("float")) | ast.Attribute(_, "inf")):
            return name, lambda _: _ENDLESS
    return None


def _requires(node: ast.AST) -> bool:
    match node:
        case ast.keyword("required", ast.Constant(True)) | ast.Attribute(
            _, "required", ast.Store()
        ):
            return True
    return False


def _all_required(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_all_required, value)]
    return replace(value, required=True) if isinstance(value, ContextItem) else value


def suspected(checks: Checks, code: str) -> Iterator[Mistake]:
    expected, nodes = checks.names["expected"], _nodes(code)

    def with_larger(name: str, larger: Callable[[int], int]) -> Mistake:
        def like(**case: Any) -> object:
            return expected(**case | {name: max(case[name], larger(case[name]))})

        return Mistake("raised_window", like)

    sizes = {name for case in checks.shown for name, value in case.items() if type(value) is int}
    for name, larger in filter(None, map(_enlargement, nodes)):
        if name in _LIMITS & sizes:
            yield with_larger(name, larger)
    if any(map(_requires, nodes)):
        yield Mistake(
            "all_required",
            lambda **case: expected(**{k: _all_required(v) for k, v in case.items()}),
        )


def tried_to_require(trial: Trial) -> bool:
    """An item is frozen, so setting its flag is an error."""
    return trial.notes.traceback.endswith("FrozenInstanceError: cannot assign to field 'required'")


def _written_answers(code: str) -> Iterator[object]:
    for node in _nodes(code):
        values = node.values if isinstance(node, ast.Dict) else []
        if isinstance(node, ast.Return) and node.value:
            values = [node.value]
        for value in values:
            with suppress(ValueError, TypeError):
                yield ast.literal_eval(value)


def is_memorised(code: str, shown: Sequence[Trial], new: Sequence[Trial]) -> bool:
    """Whether an example's answer is written in the code, and no other answer ever comes."""
    answers, written = [trial.want for trial in shown], list(_written_answers(code))
    # The answer for empty arguments is where an honest first try starts, too.
    telling = [trial for trial in shown if trial.want and any(trial.case.values())]
    is_copied = any(not trial.feedback_code and trial.want in written for trial in telling)
    return is_copied and all(trial.got in answers for trial in new if trial.got)
