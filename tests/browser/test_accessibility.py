import json

import pytest
from playwright.sync_api import expect

from browser.axe import COLOUR_RULES, findings, run_axe
from browser.driver import Exercise, Widget
from support import sample

PAGES = ["playground/", "zh/lessons/capstone/", "lessons/just-in-time/"]


@pytest.mark.sweep
@pytest.mark.parametrize("address", sample(PAGES, PAGES[:2]))
def test_axe_finds_nothing_in_any_tab_or_dialog(page, site, address):
    page.goto(site + address)
    widget, found = Widget(page).live(), []
    if "lessons/" in address:
        found += findings(page)
        # The rest of the stage stays as it is from here on, and would only slow axe down.
        page.locator("[data-figure], [data-exercise], main .prose").evaluate_all(
            "all => all.forEach((each) => each.querySelector('h1') || each.remove())"
        )
    widget.root.locator(".more-settings summary").click()
    widget.window.fill("0")
    tabs = widget.root.get_by_role("tab").all()
    for tab in sample(tabs, tabs[:2]):
        tab.click()
        expect(tab).to_have_attribute("aria-selected", "true")
        found += findings(widget.settled().page)
    widget.root.locator("[data-menu] summary").click()
    widget.root.locator("[data-action=embed]").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert found + findings(page) == []


def test_axe_finds_nothing_in_an_open_transcript(page, site):
    page.goto(site + "transcript/")
    widget = Widget(page).live()
    widget.root.locator("[data-action=sample]").first.click()
    expect(widget.window).to_be_visible()
    assert findings(widget.settled().page) == []


def test_axe_finds_nothing_in_an_editor_that_scrolls(page, site):
    page.goto(site + "embed/window/exercise/")
    Exercise(page).upgraded().editor.fill("pass\n" * 100)
    assert page.locator(".cm-scroller").evaluate("box => box.scrollHeight > box.clientHeight")
    assert findings(page) == []


def test_axe_finds_nothing_when_the_facts_and_the_reply_scroll(page, site):
    page.goto(site + "playground/")
    widget, facts = Widget(page).live(), [f"order {number}" for number in range(20)]
    scenario = json.loads(widget.download("Export").read_text(encoding="utf-8"))
    widget.import_file(json.dumps(scenario | {"needs": facts, "reply": "word " * 200}).encode())
    expect(widget.fact(facts[-1])).to_be_attached()
    page.set_viewport_size({"width": 360, "height": 720})
    scrolls = "all => all.map((box) => box.scrollHeight > box.clientHeight)"
    assert widget.settled().root.locator(".facts").evaluate_all(scrolls) == [True, True]
    assert findings(page) == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_block_can_be_read_as_it_starts_to_glide(new_page, site, theme):
    page = new_page(color_scheme=theme, reduced_motion="no-preference")
    page.goto(site + "playground/")
    widget = Widget(page).live()
    page.add_style_tag(content=":root { --glide: 1000s step-end; }")  # Holds the first frame.
    for window in ("15", "100"):  # Out of the box, and back in.
        page.evaluate("document.getAnimations().forEach((each) => each.finish())")
        widget.window.fill(window)
        assert widget.settled().page.evaluate("document.getAnimations().length") > 0
        assert run_axe(page, COLOUR_RULES) == []


def test_a_moving_slider_is_announced_once_when_it_rests(page, site):
    page.clock.install()
    page.goto(site + "playground/")
    widget, announcer = Widget(page).live(), page.locator("[data-announcer]")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    for _ in range(25):
        widget.slider.press("ArrowLeft")
        widget.settled().page.clock.run_for(200)
        expect(announcer).to_be_empty()
    page.clock.run_for(1000)
    expect(announcer).to_contain_text("Kept: instruction, question, log.")


def test_typing_stays_in_view_when_a_phones_keyboard_opens(new_page, site):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    page.goto(site + "lessons/window/")
    widget = Widget(page).live()
    field = widget.field("history", "content")
    field.tap()
    field.press("ControlOrMeta+Home")
    page.set_viewport_size({"width": 390, "height": 422})
    page.keyboard.insert_text("many more words " * 12)
    expect(widget.row("history").locator(".item-status")).to_contain_text("65 words")
    expect(field).to_be_in_viewport(ratio=0.99)
