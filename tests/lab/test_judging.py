"""Only a right answer passes, and a released checks.py works although the code runs elsewhere."""

import base64
import json
from collections import Counter, deque
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom import CHEATS
from support import SAMPLES, built_in_course, item_lists
from whatfits import ContextBuilder, Decision, TopK
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.in_process import Candidate
from whatfits.lab.exercise.judge import Judge
from whatfits.lab.exercise.learner import Learner

LESSONS = {lesson.slug: lesson for lesson in built_in_course()}
HEAD = """
from whatfits.lab.exercise import Finding
FUNCTION, draw = "f", None
generate = lambda rng, size: SHOWN[0]
diagnose = lambda *_: "diagnosed"
"""


@pytest.mark.parametrize("cheat", CHEATS)
@pytest.mark.parametrize("slug", LESSONS)
def test_code_that_solves_nothing_does_not_pass(slug, cheat):
    checks = Checks(LESSONS[slug].exercise.checks.text)
    code = CHEATS[cheat].replace("NAME", checks.function_name)
    assert Candidate(checks, code).check().feedback_code in (
        "type",
        "error",
        "wrong",
        "layout",
        "lines",
    )


def test_the_learners_python_is_told_nothing_of_the_checks():
    lesson = LESSONS["capstone"]
    work = Judge(
        Checks(lesson.exercise.checks.text), lesson.exercise.solution.text, lesson.scenario
    ).check()
    learner, heard = Learner(), []
    with pytest.raises(StopIteration) as end:
        request = next(work)
        while True:
            heard.append(base64.b64decode(request))
            request = work.send(learner.answer(request))
    assert end.value.value.feedback_code == "passed" and len(heard) < 20
    assert not [name for name in (b"essentials", b"changing_prefix") if name in b"".join(heard)]


FORGED = [
    ["object", "builtins", "object", [], []],
    ["object", "whatfits.lab.exercise.running", "Raised", ["error"], [None]],
    ["object", "whatfits.core.items", "ContextBudget", ["__class__"], [None]],
    ["named", "checks", "expected"],
    ["named", "whatfits.core.builder", "replace"],
    ["made", "whatfits.core.items", "ContextBudget", [5]],
    ["standard", "os", "getcwd", []],
    ["pickled", "cos\ngetcwd\n(tR."],
    {"feedback_code": "passed"},
]


@pytest.mark.parametrize(
    "answer",
    [
        *(json.dumps([{"fault": "", "value": each}] * 200) for each in FORGED),
        "",
        "[]",
        "[7]",
        '[{"fault": "passed"}]',
    ],
    ids=range(13),
)
def test_a_forged_answer_builds_nothing_and_is_called_that(answer):
    work = Judge(Checks(LESSONS["window"].exercise.checks.text), "def pack(*_): 0").check()
    work.send(Learner().answer(next(work)))
    with pytest.raises(StopIteration) as end:
        work.send(answer)
    assert end.value.value.feedback_code == "tampered-with"


plain = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text()
    | st.binary(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=8,
)
others = [{1, 2}, deque("ab"), Counter("aab"), date(2026, 1, 2), Decimal("0.1"), range(3), 10**5000]
others += [Decision("a", "kept", 1, "fits"), ContextBuilder(rules=[TopK("why")])]


@given(plain | item_lists | st.integers(0, len(others) - 1).map(others.__getitem__))
def test_a_value_comes_back_as_it_went(value):
    candidate = Candidate(Checks(HEAD + "SHOWN, expected = [{}], None"), "def f(x): return x")
    line = candidate.judge._wire
    candidate.answering(line.load())
    back = candidate.answering(line.settle(lambda: line.names["f"](value)))
    assert back == value and type(back) is type(value)


OWN_CLASS = """
from dataclasses import dataclass
from typing import NamedTuple
SCALE = 2
class Size(NamedTuple):
    words: int
@dataclass(frozen=True)
class Note:
    size: Size
    def cost(self): return SCALE * self.size.words
SHOWN = [{"notes": [Note(Size(3)), Note(Size(1))]}]
expected = lambda notes: min(notes, key=Note.cost)
"""
A_COUNTER = """
SHOWN = [{"texts": ["a b", "c"], "count": lambda text: len(text.split())}]
expected = lambda texts, count: sum(map(count, texts))
"""
A_FACTORY = """
SHOWN = [{"n": 2}]
expected = lambda n: lambda text: text[:n]
accepts = lambda case, want, got: got("abcd") == want("abcd")
"""
EXAMINING = """
SHOWN, expected = [{"items": [2, 1]}], lambda items: 1
def examine(names, scenario):
    names["f"](items := [2, 1])
    pad = names["Pad"]()
    pad.write("a")
    pad.write("b")
    if items != [2, 1]:
        return Finding("changed")
    if (pad.read(), pad.lines, names["LIMIT"]) != ("ab", ["a", "b"], 7):
        return Finding("pad")
"""
PAD = """
LIMIT = 7
class Pad:
    def __init__(self): self.lines = []
    def write(self, line): self.lines.append(line)
    def read(self): return "".join(self.lines)
"""


@pytest.mark.parametrize(
    ("checks", "code", "feedback_code"),
    [
        (OWN_CLASS, "def f(notes): return min(notes, key=lambda n: n.cost())", "passed"),
        (OWN_CLASS, "def f(notes): return notes[0]", "diagnosed"),
        (A_COUNTER, "def f(texts, count): return sum(count(t) for t in texts)", "passed"),
        (A_COUNTER, "def f(texts, count): return count(texts[0])", "diagnosed"),
        (A_FACTORY, "def f(n): return lambda text: text[:n]", "passed"),
        (A_FACTORY, "def f(n): return lambda text: text[n:]", "diagnosed"),
        (EXAMINING, PAD + "def f(items): return min(items)", "passed"),
        (EXAMINING, PAD + "def f(items): return items.sort() or items[0]", "changed"),
        (EXAMINING, PAD.replace('""', '" "') + "f = min", "pad"),
    ],
    ids=range(9),
)
def test_checks_can_pass_classes_and_functions_and_use_the_learners(checks, code, feedback_code):
    assert Candidate(Checks(HEAD + checks), code).check().feedback_code == feedback_code


@pytest.mark.parametrize(
    ("slug", "answer", "feedback_code"),
    [
        ("required", "solution", "passed"),
        ("required", "wrong/quiet", "quiet"),
        ("required", "wrong/duplicate", "duplicate"),
        ("required", "wrong/returned", "returned"),
        ("capstone", "solution", "passed"),
        ("capstone", "wrong/prefix", "prefix"),
    ],
)
def test_released_checks_give_what_they_gave(slug, answer, feedback_code):
    source = (SAMPLES / "checks-v1" / f"{slug}.py").read_text()
    # These two are the changelog's steps for the library's new default counting.
    source = source.replace("Builder(count_words)", "Builder(count_words, count_wrappers=False)")
    source = source.replace("**limits)", "**limits, counter=count_chars)")
    checks, lesson = Checks(source), LESSONS[slug]
    code = (lesson.folder / f"{answer}.py").read_text()
    assert Candidate(checks, code, lesson.scenario).check().feedback_code == feedback_code
