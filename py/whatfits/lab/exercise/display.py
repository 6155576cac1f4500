"""Write values the way a learner would type them."""

from types import FunctionType

from whatfits.core.items import ContextItem
from whatfits.inputs.errors import excerpt
from whatfits.lab.exercise.checks import Case
from whatfits.lab.exercise.running import Raised
from whatfits.lab.shared.settings import stated_fields

WIDTH = 52
MOST_MEMBERS = 40
MOST_NESTING = 6


def _group(opening: str, members: list[str], closing: str, depth: int) -> str:
    line = opening + ", ".join(members) + closing
    if "\n" not in line and len(line) + 2 * depth <= WIDTH:
        return line
    indent = "\n" + "  " * depth
    return opening + "".join(f"{indent}  {member}," for member in members) + indent + closing


def _message(error: Exception) -> str:
    try:
        return str(error)
    except Exception:  # Such as an overflow that was given words in place of its numbers.
        return ", ".join(map(repr, error.args))


def show(value: object, depth: int = 0) -> str:
    if isinstance(value, Raised):
        return f"raises {type(value.error).__name__}: {excerpt(_message(value.error), 200)}"
    if isinstance(value, ContextItem):
        fields = list(stated_fields(value).items())
        given = [repr(each) for _, each in fields[:2]] + [f"{k}={v!r}" for k, v in fields[2:]]
        return f"ContextItem({', '.join(given)})"
    if isinstance(value, list | dict) and len(value) <= MOST_MEMBERS and depth < MOST_NESTING:
        if isinstance(value, list):
            return _group("[", [show(each, depth + 1) for each in value], "]", depth)
        return _group("{", [f"{k!r}: {show(v, depth + 1)}" for k, v in value.items()], "}", depth)
    if isinstance(value, FunctionType):
        return f"<function {value.__name__}>"
    return excerpt(repr(value), 600)


def show_call(function_name: str, case: Case) -> str:
    return _group(f"{function_name}(", [f"{k}={show(v, 1)}" for k, v in case.items()], ")", 0)
