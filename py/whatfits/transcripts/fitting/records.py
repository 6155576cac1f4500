"""Find a record's short fields, such as `status=cancelled`, however the tool printed the record."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from whatfits.patterns import re

_LONGEST_VALUE, _LONGEST_MESSAGE = 80, 120
_ALL_FIELDS, _CHOSEN_FIELDS = 300, 160
"""Characters. A record with more than the first keeps only the second."""
_MOST_ROWS, _MOST_LINES, _DEEPEST = 5, 40, 6
_is_state = re.compile(
    r"(?i)(\w*_)?(status|state|ok|success|errors?|outcome|状态)(_?code)?\Z"
).match
_is_message = re.compile(r"(?i)(error|message|reason|detail)").match
_is_output = re.compile(r"(?i)(std(out|err)|output|logs?|error|message)\Z").match
_JSON_START = re.compile(r"(?:[^\n{\[]{0,60}+\n)?+(?:```\w*+\n)?+\s*+(?=[{\[])")
# A name and its short value, in Python's printed forms, YAML, Markdown or XML.
_PAIR = re.compile(
    r"""\b(?P<name>\w{1,30}+)(?:(?:=|['"]: (?:<[\w.]++: )?+)(?:\w++\()?+"""
    r"""(?P<quoted>'[^'\n]{1,80}+'|"[^"\n]{1,80}+"|[\w.+-]{1,30}+(?=[\s,)}]|\Z))"""
    r"""|\**+:\**+ (?P<line>[^\n]{1,40}+)$|>(?P<tagged>[^<\n]{1,80}+)</)""",
    re.MULTILINE,
)
_read_json = json.JSONDecoder().raw_decode


class RecordFacts(NamedTuple):
    fields: tuple[str, ...]
    verdict_text: str
    """The text in which a failure would be the call's own, and not that of a row or a quotation."""


class _Value(NamedTuple):
    names: tuple[str, ...]
    text: str
    is_in_row: bool = False


def _as_json(text: str) -> Any:
    """The object or list that makes up most of the text, if there is one."""
    if start := _JSON_START.match(text):
        with suppress(ValueError, RecursionError):
            value, end = _read_json(text, start.end())
            return value if 2 * (end - start.end()) > len(text) else None
    return None


def _values(value: Any, names: tuple[str, ...] = (), is_in_row: bool = False) -> Iterator[_Value]:
    if isinstance(value, str) and value.startswith(("{", "[")):
        value = _as_json(value) or value  # MCP and Lambda put JSON into a string.
    if isinstance(value, str):
        yield _Value(names or ("",), value, is_in_row)
    elif isinstance(value, bool):
        yield _Value(names or ("",), "true" if value else "false", is_in_row)
    elif isinstance(value, int | float):
        yield _Value(names or ("",), str(value), is_in_row)
    elif isinstance(value, dict) and len(names) < _DEEPEST:
        for name, each in value.items():
            yield from _values(each, (*names, name), is_in_row)
    elif isinstance(value, list) and len(value) <= _MOST_ROWS and len(names) < _DEEPEST:
        for each in value:
            yield from _values(each, names or ("",), is_in_row or len(value) > 1)


def _printed_values(text: str) -> list[_Value]:
    """Source code has names and values too, so only a text of few lines that has a state counts."""
    if text.count("\n") > _MOST_LINES or "def " in text or "function " in text:
        return []
    ends = f"{text[:2_000]}\n{text[2_000:][-2_000:]}"
    pairs = _PAIR.finditer(ends) if "=" in ends or ": " in ends or "</" in ends else ()
    values = [_Value((each["name"],), each[each.lastgroup or 0].strip("\"'")) for each in pairs]
    if re.match(r"\{'|(\w+\()?\w+=", text):  # It is a printed dict or object.
        return values
    # "Error: it is locked" is a sentence, which is better quoted as it stands.
    states = (v for v in values if _is_state(v.names[-1]) and not _is_message(v.names[-1]))
    return values if any(states) else []


def _length(value: _Value) -> int:
    return len(value.names[-1]) + len(value.text)


def _chosen(values: list[_Value]) -> list[_Value]:
    """States come first, since an id is listed even where its field is not."""
    if sum(map(_length, values)) <= _ALL_FIELDS:
        return values
    own = [each for each in values if not each.is_in_row]
    own.sort(key=lambda v: (not any(map(_is_state, v.names)), not v.text.isalpha(), len(v.names)))
    chosen, length = [], 0
    for each in own:
        if length + _length(each) <= _CHOSEN_FIELDS:
            chosen.append(each)
            length += _length(each)
    return chosen


def _as_fields(values: list[_Value]) -> Iterator[str]:
    """A name that two objects have, or that lies in an error, is given with its parent's."""
    owners = Counter(names[-1] for names in {each.names for each in values})
    for names, text, _ in values:
        has_parent = owners[names[-1]] > 1 or any(map(_is_state, names[:-1]))
        name = ".".join(names[-2:] if has_parent else names[-1:])
        yield f'{name}="{text}"' if " " in text else f"{name}={text}"


def record_in(text: str) -> RecordFacts | None:
    data = _as_json(text)
    values = _printed_values(text) if data is None else [*_values(data)]
    if data is None and not values:
        return None
    short = []
    for each in values:
        if not each.names[-1] or "\n" in each.text.rstrip()[:_LONGEST_MESSAGE]:
            continue
        if 0 < len(each.text) <= _LONGEST_VALUE:
            short.append(each._replace(text=each.text.strip()))
        elif each.text and _is_message(each.names[-1]) and not each.is_in_row:
            is_cut = len(each.text) > _LONGEST_MESSAGE
            short.append(each._replace(text=each.text[:_LONGEST_MESSAGE] + ("…" if is_cut else "")))
    fields = _chosen(short)
    if data is None:
        is_log = text.count("\n") > len(values) + 4
        return RecordFacts((*_as_fields(fields),), text if is_log else "")
    shown = {each.names for each in fields}
    rest = [each for each in values if each.names not in shown and not each.is_in_row]
    # Where a field says how the call went, an email's or a ticket's own words do not.
    if any(_is_state(each.names[-1]) and not each.is_in_row for each in fields):
        rest = [each for each in rest if _is_output(each.names[-1])]
    return RecordFacts((*_as_fields(fields),), "\n".join(each.text for each in rest))
