"""What a figure tells a screen reader is about what that figure shows."""

import pytest

from support import built_in_course
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.kinds import open_widget


def opened(slug, name, language="en"):
    lesson = next(each for each in built_in_course() if each.slug == slug)
    return open_widget(lesson.figures[name].config, load_strings(language), site_templates())


@pytest.mark.parametrize(
    ("slug", "name", "words"),
    [
        ("window", "priorities", "first: question, instruction, handbook, log, tool list."),
        ("tokens", "reserve", "Room for the reply: only 11, and it takes 20."),
        ("priority", "sizes", "returns rule is kept at these window sizes: 78 and up."),
        ("skills", "typing", "Best match first: get_invoice, check_coupon."),
        ("retrieval", "cuts", "The fact is not sent whole."),
        ("retrieval", "both", "Answers found: 2 of 10."),
        ("sources", "today", "Sent: warranty, old policy, offer."),
        ("position", "dragging", "“F” is in place 1 of 12. The chance of the right answer is 90%."),
        ("just-in-time", "fetching", "Fetched from the shelf: contract 1."),
        ("cache", "masking", "the bill is $0.042. For “The same, masking tools”, it is $0.035."),
        ("capstone", "tasks", "Task 4 loses a fact. Call 6 of 8 has 2,429 tokens."),
    ],
)
def test_a_figure_says_its_own_outcome(slug, name, words):
    assert words in opened(slug, name).handle()["announce"]
    assert "。" in opened(slug, name, "zh").handle()["announce"]


def test_a_figure_does_not_speak_of_a_window_an_answer_or_a_tab_that_it_lacks():
    assert "window" not in opened("memory", "age").handle()["announce"]
    assert "recorded answer" not in opened("compaction", "trigger").handle()["announce"]
    (chart := opened("cache", "cutting")).handle()
    assert "The largest is" in chart.html and "As a table" not in chart.html
