"""Read data that is written as Python, as `print(messages)` writes it. Nothing is run."""

import ast
import math
import warnings
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import check_brackets, without_repeats
from whatfits.patterns import re

_JSON_WORDS = {"true": True, "false": False, "null": None}
_LIKE_A_CLASS = ("dict", "create", "stream", "converse", "generate_content")
"""The arguments of a client's method are a request."""
# A string, a comment, a word or number, a line break, or any other sign.
_TOKEN = (
    r"""(?s)(\"{3}|'{3}|["'])(?:[^\\"']++|\\.?|(?!\1)["'])*+(?:\1|\Z)"""
    r"|#[^\r\n]*+|\w++|\r\n?|\n|\S"
)
# Python's parser takes up to 1,000 bytes for a token, and several copies of a text.
MAX_PYTHON_TOKENS = 250_000
MAX_PYTHON_MEGABYTES = 5


def _refusal(node: ast.expr | ast.stmt | ast.keyword) -> InputError:
    return InputError("not_a_literal", line=node.lineno)


def _members(pairs: list[tuple[Any, ast.expr]]) -> dict[str, Any]:
    for name, value in pairs:
        if not isinstance(name, str):
            raise _refusal(value)
    return without_repeats([(name, _value(value)) for name, value in pairs])


def _name(key: ast.expr | None) -> Any:
    """JavaScript leaves a name without quotes."""
    return key.id if isinstance(key, ast.Name) else key and _value(key)


def _fields_implied_by(name: str) -> dict[str, str]:
    """LangChain and Pydantic AI leave out of a printed object what its class says."""
    if name.endswith(("Message", "MessageChunk")):
        return {"type": name.lower().partition("message")[0]}
    if name in ("ModelRequest", "ModelResponse"):
        return {"kind": name.removeprefix("Model").lower()}
    words = re.findall("[A-Z][a-z]+", name.removesuffix("Part")) if name.endswith("Part") else []
    return {"part_kind": "-".join(words).lower()} if words else {}


def _object(call: ast.Call) -> Any:
    """An object prints as a call of its class, with its fields."""
    name = getattr(call.func, "id", "") or getattr(call.func, "attr", "")
    if name == "datetime":
        return None
    implied = _fields_implied_by(name)
    if len(call.args) > ("type" in implied) or not (name[:1].isupper() or name in _LIKE_A_CLASS):
        raise _refusal(call)
    pairs = [("content", each) for each in call.args]
    fields = _members([*pairs, *((each.arg, each.value) for each in call.keywords)])
    fields = {name: each for name, each in fields.items() if each is not None}
    return fields if fields.keys() & {"role", "type"} else implied | fields


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=str() as text):  # JSON writes an emoji as two escapes.
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        case ast.Constant(value=int() | None as value):
            return value
        case ast.Constant(value=float() as number) if math.isfinite(number):
            return number
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float()) as positive):
            return -_value(positive)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_value(each) for each in items]
        case ast.Dict(keys=keys, values=values):
            return _members([*zip(map(_name, keys), values, strict=True)])
        case ast.Name(id=word) if word in _JSON_WORDS:
            return _JSON_WORDS[word]
        case ast.Call():
            return _object(node)
    raise _refusal(node)


def check_python_limits(text: str) -> None:
    """Before parsing, which is what takes the memory."""
    too_big = InputError("python_too_big", megabytes=MAX_PYTHON_MEGABYTES, tokens=MAX_PYTHON_TOKENS)
    if len(text.encode(errors="replace")) > MAX_PYTHON_MEGABYTES * 2**20:
        raise too_big
    signs, last = [], ""
    for count, token in enumerate(re.finditer(_TOKEN, text), 1):
        if count > MAX_PYTHON_TOKENS:
            raise too_big
        if token[1] and last.lower() in ("f", "fr", "rf", "t", "tr", "rt"):  # It has code inside.
            raise InputError("not_a_literal", line=text.count("\n", 0, token.start()) + 1)
        last = token[0]
        signs.append(last[0])
    check_brackets("".join(signs))


def parse_python(text: str) -> list[Any]:
    """The value of each statement: a literal, or one that is given a name. Raises SyntaxError."""
    check_python_limits(text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of a backslash that escapes nothing.
            statements = ast.parse(text).body
    except (ValueError, RecursionError, MemoryError):
        raise SyntaxError from None
    values: list[Any] = []
    for statement in statements:
        # A second name, or a call, could change what the first one holds.
        is_data = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Dict)
        is_named = isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign) and not values
        if not ((is_data or is_named) and (value := getattr(statement, "value", None))):
            raise _refusal(statement)
        values.append(_value(value))
    return values
