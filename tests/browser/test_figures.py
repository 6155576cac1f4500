"""A stage holds several figures. Each has its own state, and they share one Python."""

from dataclasses import replace

from playwright.sync_api import expect

from browser.driver import Exercise, Figure, Widget, predict
from browser.test_exercises import CUT_OFF
from support import link_to, stage_one


def test_nothing_else_on_the_page_changes_a_figure_and_a_figure_changes_nothing_else(page, site):
    page.goto(site + "lessons/window/")
    widget, edge = Widget(page).live(), Figure(page, "edge").live()
    edge.window.fill("20")
    assert edge.inside() == "spec tools goal obs"
    expect(widget.window).to_have_value("40")
    assert page.evaluate("localStorage.length") == 0
    shown = edge.drawing.inner_html()

    predict(page, "It falls")
    Figure(page, "predict").live().steps.first.click()
    Figure(page, "skipping").live().window.fill("16")
    page.get_by_role("button", name="Set up the challenge").click()
    widget.field("spec", "content").fill("Answer in JSON.")
    expect(page.locator("[data-challenge]")).to_have_attribute("data-result", "solved")
    page.goto(page.url + link_to(replace(stage_one(), window=77)))
    expect(widget.window).to_have_value("77")
    Exercise(page).check(CUT_OFF)
    Exercise(page).figure.is_drawn_by("yours")
    assert edge.settled().drawing.inner_html() == shown
    expect(page.locator("[data-drawn-by]")).to_have_count(1)

    page.reload()  # The link is for the widget, and a figure saves nothing.
    expect(widget.live().window).to_have_value("77")
    expect(edge.live().window).to_have_value("12")


def test_figures_share_one_python_and_each_keeps_its_state_through_a_crash(page, site):
    page.goto(site + "lessons/window/")
    page.locator("[data-skip]").click()
    widget = Widget(page).live()
    first, second = (Figure(page, name).live() for name in ("edge", "skipping"))
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map((each) => each.id)")
    assert len(ids) == len(set(ids)) and len(page.workers) == 1
    first.window.fill("33")
    widget.window.fill("77")
    first.settled()

    widget.settled().page.workers[0].evaluate("setTimeout(() => { throw new Error('crash'); })")
    for each in (widget, first, second):
        expect(each.root.get_by_role("button", name="Retry")).to_be_visible()
    second.window.fill("16")
    first.root.get_by_role("button", name="Retry").click()
    assert [each.live().window.input_value() for each in (widget, first, second)] == [
        "77",
        "33",
        "16",
    ]
    assert second.inside() == "spec tools goal"
    assert page.locator("iframe[sandbox]").count() == 1
