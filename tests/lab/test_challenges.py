"""A challenge that is set up shows what it needs, and free play keeps every control."""

import re
from dataclasses import replace

import pytest

from support import built_in_course, item
from whatfits.course.resources import load_strings, site_templates
from whatfits.lab.kinds import open_widget

LESSONS = {lesson.slug: lesson for lesson in built_in_course()}
START = {"action": "challenge"}


def widget_of(slug, **config):
    return open_widget(replace(LESSONS[slug].widget, **config), load_strings(), site_templates())


def drawn(widget, *events):
    widget.handle(events)
    return widget.html


def typed(widget, name, value, key=None):
    keys = [item.key for item in widget.scenario.items] if key else []
    row = widget.state.editor.current.rows[keys.index(key)] if key else None
    return {"action": "set", "name": name, "value": value, "row": row}


def fields(html):
    """The names of the controls that edit the scenario. A set of boxes has other names."""
    tags = re.findall(r"<(?:input|select|textarea)\b[^>]*>", html)
    return {re.search(r' name="(.*?)"', tag)[1] for tag in tags if "data-sends" not in tag}


@pytest.mark.parametrize("slug", LESSONS)
def test_a_challenge_offers_only_what_may_change_until_every_control_is_asked_for(slug):
    widget = widget_of(slug)
    allowed = {name.rpartition(".")[2] for name in LESSONS[slug].goals.may_change}
    free, lean = drawn(widget), drawn(widget, START)
    every = drawn(widget, {"action": "controls", "value": "every"})
    assert fields(lean) == {"window", *allowed} - {"disabled_tools", "without_sources"}
    for control in ("More settings", 'role="tab"', 'data-action="share"'):
        assert (control in free, control in lean, control in every) == (True, False, True)
    assert "data-goals" in every and "data-goals" not in free
    assert drawn(widget, START) == lean


def test_only_the_named_items_field_is_offered_and_many_other_rows_are_folded():
    lesson = LESSONS["skills"]
    task = next(item for item in lesson.scenario.items if item.key == "task")
    others = [item(f"tool-{n}") for n in range(30)]
    scenario = lesson.kind.dump(replace(lesson.scenario, items=(task, *others)))
    shown, _, folded = drawn(widget_of("skills", scenario=scenario), START).partition("-fixed-rows")
    assert shown.count("data-key=") == shown.count("<textarea") == 1
    assert folded.count("data-key=") == len(others)
    assert "<textarea" not in folded


def test_a_reply_is_shown_only_while_the_facts_that_it_states_are_sent():
    widget, reply = widget_of("tokens"), "and will arrive on Friday"
    shown = drawn(widget, START)
    assert "cannot write the right reply" in shown and reply not in shown
    assert reply in drawn(widget, typed(widget, "content", "TRK12413 is in Rotterdam", "json"))


def test_a_goal_says_what_it_lacks():
    widget = widget_of("window")
    assert "Missing:" not in drawn(widget, START)
    shown = drawn(widget, typed(widget, "content", "JSON", "spec"))
    assert "Missing: “the word for what to do”" in shown
    capstone = widget_of("capstone")
    assert f"Now {capstone.view.outcome.passed}" not in drawn(capstone)
    assert drawn(capstone, START).count(f"<b>Now {capstone.view.outcome.passed}</b>") == 1


def test_saved_free_play_keeps_its_controls_and_a_saved_attempt_stays_lean():
    for events, is_lean in (([], False), ([START], True)):
        widget = widget_of("capstone")
        state = widget.handle([*events, typed(widget, "top_k", "3")])["state"]
        html = drawn(widget_of("capstone"), {"action": "restore", "value": state})
        assert ("More settings" not in html) == is_lean


def test_leaving_a_challenge_goes_back_to_free_play():
    widget = widget_of("window")
    assert "data-goals" not in drawn(widget, START, {"action": "leave"})
    assert widget.scenario == LESSONS["window"].scenario


def test_replaces_takes_a_rows_name_and_refuses_an_unknown_one():
    widget = widget_of("window", rules=True)
    name = widget.state.config.names["tools"]
    widget.handle([typed(widget, "supersedes", name.title(), "spec")])
    html = drawn(widget, typed(widget, "supersedes", "manual", "spec"))
    assert "No item is called “manual”" in html
    assert {item.key: item.supersedes for item in widget.scenario.items}["spec"] == "tools"


def test_in_a_challenge_replaces_lists_the_other_rows_by_name():
    challenge = {"may_change": ["spec.supersedes"], "kept": ["tools"]}
    html = drawn(widget_of("window", challenge=challenge), START)
    assert f'<option value="tools">{LESSONS["window"].widget.names["tools"]}</option>' in html
    assert '<option value="spec"' not in html


@pytest.mark.parametrize("model", [{}, {"name": "any", "megabytes": 1}])
def test_only_a_site_with_the_model_says_to_run_it(model):
    widget = widget_of("window", site_model=model)
    html = drawn(widget, typed(widget, "content", "Answer in verse.", "spec"))
    assert "No answer was recorded" in html
    assert ("Run the model to get one" in html) == bool(model)
    assert ("If you have the model’s files" in html) != bool(model)


def test_a_stage_says_when_it_opens_on_saved_work_and_not_on_its_own_scenario():
    def restored(scenario, **more):
        text = LESSONS["window"].kind.dump(scenario)
        widget = widget_of("window")
        return widget, drawn(widget, {"action": "restore", "value": {"text": text, **more}})

    own, other = LESSONS["window"].scenario, LESSONS["sources"].scenario
    widget, html = restored(other)
    assert "as you left it" in html
    assert "as you left it" not in drawn(widget, {"action": "reset"}) and widget.scenario == own
    assert "as you left it" not in restored(own)[1]
    assert "as you left it" not in restored(other, rows=None)[1]  # This follows a crash.
