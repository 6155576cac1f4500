"""The prompt as rows: their order, their text and their totals, and the answer beside them."""

import html
import re
from dataclasses import replace

import pytest
from hypothesis import given

from support import examples, item, scenarios
from whatfits.core.items import ContextItem
from whatfits.core.text.facts import items_with_fact
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.answers.asking import Answer
from whatfits.lab.answers.known import Bar, Found, Panel
from whatfits.lab.kinds import open_widget
from whatfits.lab.packer.outcome import Fact
from whatfits.lab.packer.rows import marked
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.packer.scenario_file import dump_scenario
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.figure import FigureConfig, FigureStep

ITEMS = (
    ContextItem("ask", "Why did it fail?", "request", 100, True, "user"),
    ContextItem("rules", "Be brief.", "instructions", 90, True),
    ContextItem("chat", "We spoke of one two three things.", "history", 20),
    ContextItem("log", "The error was a timeout.", "observation", 60, provenance="tool"),
    ContextItem("book", "Jobs can fail for many a reason.", "evidence", 40),
)
SMALL = Scenario(12, ITEMS, counter="words", bare=True, needs=("timeout",), opening="It was a")
MANY = Scenario(60, tuple(item(f"k{n:02}", 2, 500 - n) for n in range(70)), counter="words")


def opened(scenario, *events, **config):
    config = WidgetConfig("w", dump_scenario(scenario), **config)
    widget = open_widget(config, load_strings(), site_templates())
    for batch in ([], *([event] for event in events)):
        widget.handle(batch)
    return widget


def figure(scenario, touch="", shows=("window", "items", "answer")):
    return opened(scenario, figure=FigureConfig("f", [FigureStep({}, shows)], touch=touch))


def found(widget, pattern):
    return [html.unescape(each) for each in re.findall(pattern, widget.html, re.DOTALL)]


def listed(widget):
    return found(widget, r'data-(?:figure-)?key="(.*?)"')


def priorities(widget):
    return {each.key: each.priority for each in widget.scenario.items}


def test_rows_are_in_the_models_order_and_then_by_priority():
    for widget in (opened(SMALL), figure(SMALL)):
        assert listed(widget) == ["rules", "ask", "log", "book", "chat"]
        assert re.search("Be brief.*Why did.*The error", widget.state.panel.prompt, re.DOTALL)
    # With no model to ask, the prompt is one text in the scenario's order.
    assert listed(opened(replace(SMALL, opening="")))[:3] == ["ask", "rules", "log"]


@examples(60)
@given(scenarios)
def test_the_totals_are_those_of_the_rows(scenario):
    widget = opened(scenario)
    outcome = widget.state.outcome
    rows = re.findall(r'class="item-status"><b>(\w+)</b> ([\d,]+)', widget.html)
    sizes = [(status == "dropped", int(size.replace(",", ""))) for status, size in rows]
    assert len(sizes) == len(scenario.items)
    assert sum(size for is_out, size in sizes if not is_out) + outcome.joining_cost == outcome.used
    assert ("Joining the texts" in widget.html) == bool(outcome.joining_cost)
    if outcome.dropped:
        total = sum(size for is_out, size in sizes if is_out)
        assert found(widget, r"<b>Left out</b>\s+([\d,]+)") == [f"{total:,}"]


def test_a_shortened_item_shows_what_is_sent_and_keeps_its_whole_text_in_its_field():
    widget = opened(replace(SMALL, window=8, strategy="back"))
    assert found(widget, '<p class="sent">(.*?)</p>') == [widget.state.outcome.sent["chat"]]
    assert ITEMS[2].content in found(widget, "<textarea[^>]*>\n(.*?)</textarea>")
    assert found(widget, r"<b>Left out</b>\s+(\d+ words)") == ["12 words"]


@pytest.mark.parametrize(
    ("bare", "count_wrappers", "said"),
    [
        (True, False, []),
        (False, True, ["counted"]),
        (False, False, ["uncounted"]),
        (True, True, ["unsent"]),
    ],
)
def test_wrappers_are_accounted_for(bare, count_wrappers, said):
    scenario = replace(SMALL, window=100, bare=bare, count_wrappers=count_wrappers)
    for widget in (opened(scenario), figure(scenario), figure(scenario, shows=["window"])):
        assert found(widget, 'data-wrappers="(.*?)"') == said
        is_drawn = 'class="block row-0" data-look="wrappers"' in widget.html
        assert is_drawn == ("They add 25, so 50 words are sent." in widget.html)
        assert is_drawn == (said == ["uncounted"])


@pytest.mark.parametrize(
    ("text", "marks"),
    [("JOB\n17 failed", ["JOB\n17"]), ("job 170", []), ("作业job 17了, job 17", ["job 17"] * 2)],
)
def test_a_fact_is_highlighted_where_the_packer_finds_it(text, marks):
    pieces = marked(text, [Fact("job 17", False, ())])
    assert [piece.text for piece in pieces if piece.mark] == marks
    assert "".join(piece.text for piece in pieces) == text
    assert bool(items_with_fact("job 17", [replace(ITEMS[0], content=text)])) == bool(marks)


def test_a_drag_is_one_step_for_undo_and_leaves_the_order_alone():
    widget = opened(replace(SMALL, window=30), {"action": "rank", "row": 4, "value": 3})
    assert priorities(widget) == {"ask": 100, "rules": 90, "chat": 20, "log": 60, "book": 75}
    assert listed(widget) == ["rules", "ask", "chat", "log", "book"]
    widget.handle([{"action": "undo"}])
    assert widget.scenario.items == ITEMS and not widget.state.editor.can_undo


def test_arrow_keys_that_outrun_the_page_each_move_one_place():
    widget = opened(SMALL)
    widget.handle([{"action": "rank", "name": "up", "row": 2, "value": 4}] * 2)
    assert 60 < priorities(widget)["chat"] < 90


@pytest.mark.parametrize(("lock", "may_drag"), [("priority", False), ("items", True)])
def test_a_drag_honours_the_locks(lock, may_drag):
    widget = opened(SMALL, {"action": "rank", "row": 4, "value": 3}, locked=[lock])
    assert (widget.scenario != SMALL) == ("data-handle" in widget.html) == may_drag


def test_a_drag_replaces_a_priority_that_was_refused():
    typed = {"action": "set", "name": "priority", "row": 4, "value": "-1"}
    assert "aria-invalid" in opened(SMALL, typed).html
    assert "aria-invalid" not in opened(SMALL, typed, {"action": "rank", "row": 4, "value": 3}).html


def test_the_page_turns_to_follow_the_row_that_is_edited():
    widget = opened(MANY, {"action": "set", "name": "priority", "row": 0, "value": "1"})
    assert (widget.state.page, listed(widget)[-1]) == (3, "k00")
    seen = []
    for page in range(4):
        widget.handle([{"action": "page", "value": page}])
        seen += listed(widget)
    assert sorted(seen) == [each.key for each in MANY.items]


@pytest.mark.parametrize(
    ("touch", "fields"),
    [
        ("", []),
        ("window", ["window"] * 2),
        ("log.content", ["content"]),
        ("priorities", ["handle", "priority"] * 5),
    ],
)
def test_a_figure_has_fields_only_for_its_one_thing_to_touch(touch, fields):
    assert found(figure(SMALL, touch), 'data-name="(.*?)"') == fields


def test_a_figure_folds_a_long_tail_but_not_a_needed_fact():
    items = [*MANY.items]
    items[50] = replace(items[50], content="a timeout")
    widget = figure(replace(MANY, items=tuple(items), needs=("timeout",)))
    unfolded = re.sub("<details.*?</details>", "", widget.html, flags=re.DOTALL)
    assert re.findall('data-figure-key="(.*?)"', unfolded) == ["k00", "k01", "k30", "k31", "k50"]
    assert found(widget, "<summary>(.*?)</summary>")[0] == "28 more items, 56 words"
    assert len(listed(widget)) == 70


@pytest.mark.parametrize(
    ("written", "verdict"),
    [(" 48.", "right"), (" 480", ""), (" No idea", "wrong"), (" not 900 but 48", "")],
)
def test_an_answer_is_called_right_or_wrong_only_if_it_begins_with_a_named_one(written, verdict):
    bars = (Bar("48", True, 0.5), Bar("48 dollars", True, 0.25), Bar("no idea", False, 0.1))
    panel = Panel(Found("recorded", "m", Answer(text=written), is_whole=True), "", "", bars, "")
    assert (panel.verdict, panel.chance) == (verdict, 0.5)
