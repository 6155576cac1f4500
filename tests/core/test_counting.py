import pytest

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
    assert [count_by_script(each * 100) for each in "a{ж超😀"] == [21, 60, 40, 90, 160]
    assert count_by_script("") == 1


@pytest.mark.parametrize(
    ("characters", "price"),
    [
        ("azAZ \t\r\n", 21),
        ("09@[`{~\x00\x7f", 60),
        ("\x80éж\u07ff\u0800ก\u1fff", 40),
        ("\u2000€あ超한\ud800\uffff", 90),
        ("\U00010000😀\U0010ffff", 160),
    ],
)
def test_each_class_has_its_price_to_its_edges_and_beside_other_scripts(characters, price):
    for each in characters:
        assert count_by_script(each * 100) == price, repr(each)
        assert count_by_script(each * 100 + "超" * 100) == price + 90, repr(each)


def test_prices_are_added_before_they_are_rounded_up():
    assert [count_by_script(text) for text in ("a", "aaaa", "aaaaa", "a{ж超😀")] == [1, 1, 2, 4]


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
