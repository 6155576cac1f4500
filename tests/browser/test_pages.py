import json
import re

import pytest
from playwright.sync_api import expect

from browser.driver import Exercise, Widget
from support import sample


@pytest.mark.sweep
def test_every_button_in_the_prose_works(page, site):
    for slug in sample(["tokens", "steps", "compaction"], ["steps"]):  # tests/lab/ has them all.
        page.goto(f"{site}lessons/{slug}/")
        widget = Widget(page).live()
        page.locator("[data-skip]").click()
        buttons = page.locator("[data-try]:visible").all()
        assert buttons
        for button in buttons:
            changes = json.loads(button.get_attribute("data-try"))
            before = widget.root.locator("[data-drawing]").inner_html()
            button.click()
            after = widget.live().root.locator("[data-drawing]").inner_html()
            assert after != before or {"row", "show"} & changes.keys(), button
            if "row" in changes:
                expect(widget.row(changes["row"])).to_be_in_viewport(ratio=0.9)
            expect(widget.notice).to_have_count(0)


def test_on_a_phone_a_button_leads_to_the_widget_and_back(new_page, site):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    page.goto(site + "lessons/window/")
    widget = Widget(page).live()
    page.locator("[data-skip]").tap()
    button = page.get_by_role("button", name="Make room for it all")
    button.tap()
    expect(widget.window).to_have_value("120")
    expect(widget.root.get_by_role("img")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Back to the text").tap()
    expect(button).to_be_in_viewport()


def test_switching_language_keeps_the_stage_and_the_work(page, site):
    page.goto(site + "lessons/window/")
    widget = Widget(page).live()
    widget.window.fill("33")
    Exercise(page).upgraded().editor.fill("def pack(items, window): return []")
    widget.settled().page.get_by_role("link", name="简体中文").click()

    expect(page).to_have_url(site + "zh/lessons/window/")
    expect(page.locator("[data-model-translated]")).to_be_visible()
    expect(widget.live().window).to_have_value("33")
    assert Exercise(page).code == "def pack(items, window): return []"
    page.locator("[data-check]").click()
    expect(Exercise(page).feedback).to_contain_text(re.compile("[一-鿿]"), timeout=60_000)

    page.locator("[data-action=yours]").click()
    expect(widget.row("goal").locator(".gloss")).to_be_visible()
    widget.field("goal", "content").fill("任务为什么失败？")
    expect(widget.row("goal").locator(".cost")).to_have_text(re.compile(r"^7\D"))
    expect(widget.row("goal").locator(".gloss")).to_have_count(0)
