"""Name the shortcut that wrong code took. Asked only after a failure, so right code is safe."""

import ast
from collections.abc import Sequence

_LIMITS = {"window", "usable", "budget", "room"}


def _is_limit(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id.lower() in _LIMITS


def _enlarges(value: ast.expr) -> bool:
    match value:
        case ast.Constant(value=int() | float() as number):
            return number > 1
        case ast.BinOp(op=ast.Add() | ast.Mult() | ast.Pow(), left=left, right=right):
            return all(_is_limit(side) or isinstance(side, ast.Constant) for side in (left, right))
        case ast.Call(func=ast.Name(id="float" | "max" | "sum")) | ast.Attribute(attr="inf"):
            return True
    return False


def shortcut_in(code: str) -> str | None:
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Assign(targets=[target], value=value) if _is_limit(target):
                if _enlarges(value):
                    return "raised_window"
            case ast.AugAssign(target=target, op=ast.Add() | ast.Mult(), value=ast.Constant()):
                if _is_limit(target):
                    return "raised_window"
            case (
                ast.keyword(arg="required", value=ast.Constant(value=True))
                | ast.Attribute(attr="required", ctx=ast.Store())
            ):
                return "all_required"
    return None


def is_memorised(shown: Sequence[object], to_shown: Sequence[object], to_new: list[object]) -> bool:
    """Whether the function only ever repeats the `shown` answers, whatever it is asked."""
    passed = sum(bool(got) and got == want for want, got in zip(shown, to_shown, strict=True))
    answers = [got for got in to_new if got]
    # With no answers at all to new cases it is a lookup table, but only if it knew every shown one.
    is_repeating = all(got in shown for got in answers)
    return is_repeating and (passed > 0 if answers else to_shown == shown)
