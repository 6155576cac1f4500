import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whatfits import ContextItem, count_by_script, count_chars, count_words, items_with_fact


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", 0),
        (" a\tb\nc ", 3),
        ("café au lait", 3),
        ("任务 job17 超时了。", 6),
        ("안녕 하세요", 2),
    ],
)
def test_words(text, words):
    assert count_words(text) == words


def test_characters_round_up_and_never_reach_zero():
    assert [count_chars("x" * n) for n in (0, 1, 4, 5, 8, 9)] == [1, 1, 1, 2, 2, 3]


def test_the_script_decides_the_price():
    assert [count_by_script(each * 100) for each in "a{7жଓ超😀"] == [17, 50, 87, 36, 116, 93, 180]
    assert count_by_script("") == 1


@given(st.text(st.characters(codec=None)), st.sampled_from([1, 500]))
def test_a_texts_price_is_the_sum_of_its_characters(text, times):
    prices = [count_by_script(each * 100) for each in text]
    assert count_by_script(text * times) == max(1, math.ceil(sum(prices) * times / 100))


@pytest.mark.parametrize(
    ("fact", "content", "found"),
    [
        ("timeout", "error=TIMEOUT.", True),
        ("job 17", "job\n  17?", True),
        ("job 17", "job 170", False),
        ("30 days", "130 days", False),
        ("超时", "查询超时而中止", True),
        ("a.b", "axb", False),
        ("evidence", "the wrapper's labels do not count", False),
    ],
)
def test_finding_a_fact(fact, content, found):
    assert bool(items_with_fact(fact, [ContextItem("key", content, "evidence", 1)])) is found
