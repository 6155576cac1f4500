"""Parse JSON that a person brought, within limits."""

import json
import math
import re
from itertools import accumulate
from typing import Any

from whatfits.inputs.errors import InputError, excerpt
from whatfits.inputs.text import decode

MAX_DEPTH = 100
_DEPTH_STEPS = dict.fromkeys("[{(", 1) | dict.fromkeys("]})", -1)
_OPENING_FENCE = r"\s*(`{3,}|~{3,})[ \t]*[\w-]*"
_LINE = r"(?m)^[ \t]*\S.*"
_WHOLE_LINE = r'(?m)^\ufeff?\[?\{ *".*\}\]?[ \t\r]*$'
NEXT_VALUE = re.compile(r"[^\s\ufeff]")
"""Files that were joined end to end have a byte-order mark at each seam."""


def _between_quotes(text: str) -> list[str]:
    return text.replace("\\\\", "").replace('\\"', "").split('"')


def check_brackets(outside_strings: str) -> None:
    # A parser recurses in C, and in a browser that overflow kills the interpreter.
    steps = filter(None, map(_DEPTH_STEPS.get, outside_strings))
    if max(accumulate(steps, initial=0)) > MAX_DEPTH:
        raise InputError("too_deep", most=MAX_DEPTH)


def _check_depth(text: str) -> None:
    check_brackets("".join(_between_quotes(text)[::2]))


def has_lost_start(text: str) -> bool:
    """Whether it has JSON's members, and closes a bracket that it never opened.

    It is read from the end, since the start may be inside a string.
    """
    if not (text.rstrip().endswith(("]", "}")) and re.search(r"""\w["']: ?["'[{]""", text)):
        return False
    outside = "".join(_between_quotes(text)[::-2])
    return sum(map(outside.count, "]}")) > sum(map(outside.count, "[{"))


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise InputError("repeated_name", name=excerpt(name))
        members[name] = value
    return members


def _integer(digits: str) -> int | float:
    # Python refuses thousands of digits. As a float, the field can say "too large" instead.
    return int(digits) if len(digits) < 100 else float(digits)


def _exact_integer(digits: str) -> int:
    try:
        return int(digits)
    except ValueError:
        raise InputError("odd_number", number=excerpt(digits)) from None


def _finite(digits: str) -> float:
    number = float(digits)
    if math.isinf(number) or (not number and re.match(r"[^eE]*[1-9]", digits)):
        raise InputError("odd_number", number=excerpt(digits))
    return number


def _broken(error: json.JSONDecodeError) -> InputError:
    return InputError("not_json", line=error.lineno, column=error.colno)


def parse_json(source: bytes | str) -> Any:
    if not (text := decode(source)).strip():
        raise InputError("empty_file")
    _check_depth(text)
    try:
        return json.loads(text, object_pairs_hook=without_repeats, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise _broken(error) from None


def without_fence(text: str) -> str:
    """The fence is blanked, not removed, so that an error's line and column stay true."""
    opening = re.match(_OPENING_FENCE, text)
    if not opening:
        return text
    inside = text[opening.end() :].rstrip().removesuffix(opening[1])
    return re.sub(r"\S", " ", opening[0]) + inside


def parse_file(source: bytes | str) -> Any:
    """Text that was copied from a chat or a page may still be in its code fence."""
    return parse_json(without_fence(decode(source)))


def parse_json_values(text: str) -> list[Any]:
    """The values that follow one another in `text`, as they do in JSON Lines.

    They are to be written back, so a number that would come back as another is refused.
    """
    _check_depth(text)
    decoder = json.JSONDecoder(
        object_pairs_hook=without_repeats, parse_int=_exact_integer, parse_float=_finite
    )
    values, end = [], 0
    try:
        while start := NEXT_VALUE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise _broken(error) from None
    return values


def check_lines(text: str) -> None:
    """If `text` is JSON Lines, refuse its first broken line.

    A parser that takes the whole text runs on past a cut, and so blames a later line.
    """
    lines = sum(1 for _ in re.finditer(_LINE, text))
    whole = sum(1 for _ in re.finditer(_WHOLE_LINE, text))
    if lines < 2 or 2 * whole < lines or re.match(r"\s*\[\s*\n", text):
        return
    for line in re.finditer(_LINE, text):
        try:
            parse_json_values(line[0])
        except InputError as error:
            if error.code != "not_json":
                raise
            number = text.count("\n", 0, line.start()) + 1
            raise InputError("cut_line", line=number, column=error.values["column"]) from None
