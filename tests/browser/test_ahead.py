"""A stage works from what the build drew, until its Python arrives."""

import pytest
from playwright.sync_api import expect

from browser.driver import Widget, hold

WASM = "**/pyodide-asm-wasm-*"


def without_python(page, address):
    release = hold(page, WASM)
    page.goto(address)
    expect(page.locator("[data-widget][data-drawn-ahead][data-state=loading]")).to_be_attached()
    return Widget(page), release


def test_the_slider_the_prediction_and_the_buttons_work_and_python_then_agrees(page, site):
    widget, release = without_python(page, site + "lessons/window/")
    widget.slider.fill("12")
    expect(widget.fact("timeout")).to_have_attribute("data-present", "false")
    widget.window.fill("40")
    expect(widget.fact("timeout")).to_have_attribute("data-present", "true")
    page.get_by_label("It falls").check()
    page.get_by_role("button", name="Lock in").click()
    expect(widget.window).to_have_value("120")
    expect(page.locator("[data-answer]")).to_have_attribute("data-source", "recorded")
    page.get_by_role("button", name="Give the handbook").click()
    expect(widget.row("obs")).to_have_attribute("data-status", "dropped")
    widget.slider.press("ArrowRight")
    expect(widget.window).to_have_value("50")  # After a button, only round sizes were drawn.
    shown = page.locator("[data-drawing]").inner_text()
    release()
    assert widget.live().root.locator("[data-drawing]").inner_text() == shown


@pytest.mark.parametrize("slug", ["compaction", "trimming"])
def test_the_other_kinds_of_widget_do_too(page, site, slug):
    widget, release = without_python(page, f"{site}zh/lessons/{slug}/")
    before = page.locator("[data-drawing]").inner_text()
    page.locator("input[data-name=window]").press("ArrowLeft")
    shown = page.locator("[data-drawing]").inner_text()
    release()
    assert before != shown == widget.live().root.locator("[data-drawing]").inner_text()


def test_typing_is_never_drawn_over_and_outlasts_a_reload_with_the_button_before_it(page, site):
    widget, release = without_python(page, site + "lessons/window/")
    page.locator("[data-start]").click()
    expect(widget.window).to_have_value("15")
    widget.field("spec", "content").fill("Answer in JSON.")
    widget.slider.fill("20")
    expect(widget.field("spec", "content")).to_have_value("Answer in JSON.")
    widget.slider.fill("15")
    page.reload()
    release()
    expect(widget.live().field("spec", "content")).to_have_value("Answer in JSON.")
    expect(page.locator("[data-challenge]")).to_have_attribute("data-result", "solved")


def test_without_that_file_the_stage_waits_for_python(page, site):
    page.route("**/ahead-*", lambda route: route.fulfill(status=404))
    page.goto(site + "lessons/window/")
    Widget(page).slider.fill("15")
    assert Widget(page).live().inside() == "goal spec obs"
