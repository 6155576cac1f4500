"""A program written against a release keeps working. tests/surface.py says how to promise more."""

import inspect
import json

import pytest

import surface
from support import SAMPLES

PROMISED = json.loads((SAMPLES / "surface.json").read_text(encoding="utf-8"))


def parsed(parameters):
    return list(inspect.signature(eval(f"lambda {parameters[1:-1]}: 0")).parameters.values())


def accepts_every_call(old, new):
    old, new = parsed(old), parsed(new)
    by_name = {each.name: each for each in new}
    positional = [each.name for each in old if each.kind < each.KEYWORD_ONLY]
    still_positional = [each.name for each in new if each.kind < each.KEYWORD_ONLY]
    added = [each for each in new if each.name not in {earlier.name for earlier in old}]
    return (
        still_positional[: len(positional)] == positional
        and all(each.name in by_name for each in old)
        and all(each.default in (each.empty, by_name[each.name].default) for each in old)
        and all(each.default is not each.empty for each in added)
    )


@pytest.mark.parametrize(
    ("new", "is_kept"),
    [
        ("(a, b=1, d=0, *, c=2, e=3)", True),
        ("(a=0, b=1, c=2)", True),
        ("(b, a=1, *, c=2)", False),
        ("(a, *, b=1, c=2)", False),
        ("(a, b=5, *, c=2)", False),
        ("(a, b=1)", False),
        ("(a, b=1, *, c=2, e)", False),
    ],
)
def test_what_counts_as_a_break(new, is_kept):
    assert accepts_every_call("(a, b=1, *, c=2)", new) is is_kept


def test_every_promised_name_takes_the_same_calls():
    now, promised = surface.names(), PROMISED["names"]
    assert promised.keys() - now.keys() == set()
    assert [n for n, old in promised.items() if old and not accepts_every_call(old, now[n])] == []


@pytest.mark.parametrize("part", ["flags", "addresses"])
def test_every_promised_flag_and_address_is_there(part):
    assert set(PROMISED[part]) - set(getattr(surface, part)()) == set()
