import sys

import pytest

from whatfits import count_as_message, estimate_messages, tiktoken_counter


@pytest.mark.parametrize(
    ("lengths", "tokens"), [([], 0), ([0], 5), ([3], 5), ([400], 115), ([40, 20, 7], 34)]
)
def test_the_per_message_estimate(lengths, tokens):
    assert estimate_messages("x" * n for n in lengths) == tokens


def test_messages_counted_one_by_one_are_each_rounded_down():
    assert 10 * count_as_message("") == 50
    assert estimate_messages([""] * 10) == 55


def test_one_text_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="use count_as_message"):
        estimate_messages("hello")


def test_without_tiktoken_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    with pytest.raises(ImportError, match="cl100k_base needs tiktoken: pip install tiktoken"):
        tiktoken_counter("cl100k_base")
