import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from browser.axe import findings
from browser.driver import Widget
from support import MARKUP, item, link_to
from whatfits.lab.packer.scenario import RULE_ITEM_FIELDS, Scenario


def test_the_window_decides_what_is_kept(widget):
    assert widget.inside() == "spec tools goal obs"
    widget.window.fill("15")
    assert widget.inside() == "spec goal obs"
    expect(widget.slider).to_have_value("15")
    expect(widget.row("tools")).to_contain_text("needs 4, only 3 left")
    widget.slider.press("ArrowLeft")
    expect(widget.window).to_have_value("14")
    expect(widget.fact("timeout")).to_have_text("timeout lost")
    widget.window.fill("9")
    expect(widget.root.locator("[data-overflow]")).to_contain_text("3 words short")


def test_settings_and_item_fields_reach_the_packer(widget):
    widget.field("rag", "priority").fill("80")
    assert widget.inside() == "spec goal rag"
    widget.field("obs", "required").check()
    assert widget.inside() == "spec tools goal obs"
    widget.setting("strategy").select_option("cutoff")
    assert widget.inside() == "spec goal obs"
    widget.setting("reserve").fill("30")
    expect(widget.root.locator("[data-overflow]")).to_have_attribute("data-overflow", "5")
    widget.setting("counter").select_option("chars")
    expect(widget.root.locator("[data-overflow]")).to_contain_text("14 tokens short")
    widget.button("Reset").click()
    expect(widget.setting("counter")).to_have_value("words")
    expect(widget.field("obs", "required")).not_to_be_checked()
    widget.button("Undo").click()
    expect(widget.setting("counter")).to_have_value("chars")


def test_items_are_added_edited_moved_and_deleted_by_keyboard(widget):
    keyboard = widget.page.keyboard
    widget.button("Add item").press("Enter")
    expect(widget.field("item", "content")).to_be_focused()
    keyboard.type("a new note")
    for key in ["Tab"] * 3 + ["Enter", "Tab"]:
        keyboard.press(key)
    for text in ("note", "memory", "user"):
        keyboard.type(text)
        keyboard.press("Tab")
    for key in ["Tab"] * len(RULE_ITEM_FIELDS) + ["Enter"] * 4:
        keyboard.press(key)
    assert widget.inside() == "spec tools goal note obs"
    added = widget.row("note")
    expect(added.get_by_label("Kind", exact=True)).to_have_value("memory")
    expect(added).to_have_attribute("data-hue", "documents")
    for key in ("Tab", "Tab", "Enter"):
        keyboard.press(key)
    expect(widget.row("obs").locator("summary")).to_be_focused()
    keyboard.press("Control+z")
    expect(widget.field("note", "content")).to_have_value("a new note")


def middle(element):
    box = element.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_touch_on_a_phone(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    page.goto(site + "playground/")
    widget, screen = Widget(page).live(), page.context.new_cdp_session(page)

    def swipe(start, end):
        halfway = {axis: (start[axis] + end[axis]) / 2 for axis in "xy"}
        for kind, points in (("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])):
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    widget.row("obs").evaluate("row => row.scrollIntoView({ block: 'center' })")
    swipe(middle(widget.field("rag", "handle")), middle(widget.field("obs", "handle")))
    expect(widget.field("rag", "priority")).to_have_value("65")
    widget.slider.scroll_into_view_if_needed()
    frame = widget.root.locator(".window-frame").bounding_box()
    edge = {"x": frame["x"] + frame["width"] + 10, "y": middle(widget.slider)["y"]}
    swipe(edge, edge | {"x": frame["x"] + 20})
    expect(widget.root.locator("[data-overflow]")).to_be_visible()
    widget.row("scratch").locator("summary").tap()
    widget.row("scratch").get_by_role("button", name="Delete").tap()
    assert widget.keys().endswith("obs history")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_mouse_drags_a_row_into_a_new_priority_and_is_told_what_will_happen(widget):
    mouse, book = widget.page.mouse, widget.row("rag")

    def hold_over(key):
        widget.field("rag", "handle").hover()
        place = middle(widget.row(key))
        mouse.down()
        mouse.move(**place, steps=3)

    hold_over("scratch")
    expect(book).to_have_attribute("data-outcome", "Priority just below notes")
    widget.page.keyboard.press("Escape")
    mouse.up()
    expect(widget.settled().field("rag", "priority")).to_have_value("40")
    hold_over("tools")
    expect(book).to_have_attribute("data-outcome", "Priority just above tool list")
    mouse.up()
    expect(widget.field("rag", "priority")).to_have_value("80")
    assert widget.keys() == "spec goal rag tools obs history scratch"
    assert widget.inside() == "spec goal rag"
    widget.button("Undo").click()
    assert widget.inside() == "spec tools goal obs"


def test_arrow_keys_change_a_rows_priority_and_the_focus_stays_on_its_handle(widget):
    handle = widget.field("history", "handle")
    handle.focus()
    for _ in range(3):
        widget.page.keyboard.press("ArrowUp")
    expect(widget.field("history", "priority")).to_have_value("80")
    expect(handle).to_be_focused()
    expect(handle).to_have_accessible_name(re.compile("old chat, now 80"))
    widget.page.keyboard.press("ArrowDown")
    expect(widget.field("history", "priority")).to_have_value("65")


@pytest.mark.parametrize("size", [20, 60, 120])
def test_the_edge_of_the_frame_is_where_the_slider_is_held(widget, size):
    widget.window.fill(str(size))
    frame = widget.settled().root.locator(".window-frame").bounding_box()
    half_a_thumb, end = 12, widget.slider.get_attribute("max")
    widget.page.mouse.move(frame["x"] + frame["width"] + half_a_thumb, middle(widget.slider)["y"])
    widget.page.mouse.down()
    expect(widget.settled().window).to_have_value(str(size))
    widget.page.mouse.move(frame["x"] + frame["width"] / 2 + half_a_thumb, frame["y"] + 20, steps=4)
    widget.page.mouse.up()
    expect(widget.window).to_have_value(str(size // 2))
    expect(widget.slider).to_have_attribute("max", end)


def test_a_row_that_moves_while_it_is_typed_in_keeps_the_caret_and_the_composition(widget):
    field = widget.field("tools", "content")
    field.fill("[]")
    field.press("ArrowLeft")
    field.evaluate("field => field.addEventListener('blur', () => (window.left = true))")
    ime = widget.page.context.new_cdp_session(widget.page)
    for draft, status in (("a " * 40, "dropped"), ("a b", "kept"), ("c " * 40, "dropped")):
        ime.send("Input.imeSetComposition", {"text": draft, "selectionStart": 1, "selectionEnd": 1})
        expect(widget.row("tools")).to_have_attribute("data-status", status)
    ime.send("Input.insertText", {"text": "超时"})
    assert widget.inside() == "spec tools goal obs"
    expect(field).to_have_value("[超时]")
    expect(field).to_be_focused()
    assert widget.page.evaluate("window.left") is None


def test_typing_a_priority_takes_the_row_and_the_focus_to_another_page(page, site):
    items = tuple(item(f"k{n}", 2, 5000 - n) for n in range(100))
    page.goto(f"{site}playground/{link_to(Scenario(60, items, counter='words'))}")
    widget = Widget(page).live()
    widget.field("k3", "priority").fill("4")
    assert widget.keys().endswith("k99 k3")
    page.keyboard.type("999")
    expect(widget.row("k3")).to_have_attribute("data-status", "kept")
    expect(widget.field("k3", "priority")).to_have_value("4999")
    expect(widget.field("k3", "priority")).to_be_in_viewport()


def test_the_home_page_shows_the_packer_and_the_answer_at_once(new_page, site):
    page = new_page(viewport={"width": 1280, "height": 720})
    page.goto(site)
    widget = Widget(page).live()
    for window in ("40", "13", "120"):
        widget.window.fill(window)
        shown = widget.settled().root.locator("[data-key], [data-answer], [type=range]")
        for each in shown.all():
            expect(each).to_be_in_viewport(ratio=0.99)
    widget.row("obs").locator("summary").click()
    widget.root.locator(".given summary").click()
    assert findings(page) == []


def test_typing_keeps_its_text_caret_and_focus(widget):
    field = widget.field("goal", "content")
    field.fill("[]")
    field.press("ArrowLeft")
    field.press_sequentially("the quick brown fox " * 3)
    ime = widget.page.context.new_cdp_session(widget.page)
    for draft in ("ch", "chao", "chaoshi"):
        ime.send("Input.imeSetComposition", {"text": draft, "selectionStart": 1, "selectionEnd": 1})
        expect(widget.listing).to_contain_text(f"{draft}]")
    ime.send("Input.insertText", {"text": "超时"})
    expect(widget.listing).to_contain_text("fox 超时]")
    expect(field).to_have_value(f"[{'the quick brown fox ' * 3}超时]")
    expect(field).to_be_focused()
    widget.button("Reset").click()
    expect(field).to_have_value("Why did job 17 fail?")


def test_a_bad_value_gets_a_message_and_loses_nothing(widget):
    picture = widget.root.get_by_role("img").inner_html()
    priority = widget.field("obs", "priority")
    for field in (widget.window, priority):
        for typed, says in [("", "Enter"), ("-4", "smallest"), ("1e30", "largest"), ("2.5", "2.5")]:
            field.fill(typed)
            expect(widget.problem(field)).to_contain_text(says)
            expect(field).to_have_value(typed)
    widget.row("rag").locator("summary").click()
    widget.field("rag", "key").fill("obs")
    expect(widget.problem(widget.field("rag", "key"))).to_contain_text("Two items have the key")
    widget.root.get_by_role("tab", name="As Python").click()
    expect(widget.listing).to_contain_text("max_input_tokens=40")
    expect(widget.window).to_have_value("2.5")
    expect(widget.field("rag", "key")).to_have_value("obs")
    assert widget.root.get_by_role("img").inner_html() == picture


def test_markup_stays_text_everywhere(widget):
    widget.window.fill("200")
    widget.row("goal").locator("summary").click()
    widget.root.get_by_text("More settings").click()
    widget.setting("needs").fill(MARKUP)
    for name in ("content", "kind", "provenance", "key"):
        widget.field("goal", name).fill(MARKUP)
    widget.settled().page.reload()
    widget.live()
    assert MARKUP in widget.setting("content").evaluate_all("all => all.map((each) => each.value)")
    expect(widget.root.locator("[data-fact]")).to_have_text(f"{MARKUP} present")
    for tab in widget.root.get_by_role("tab").all():
        tab.click()
        assert widget.settled().page.locator("img").count() == 0
    assert widget.page.evaluate("window.ran") is None


def test_the_script_gives_the_pages_prompt_and_the_chart_its_ranges(widget):
    widget.button("A refund question").click()
    prompt = widget.settled().listing.text_content()
    assert "Refund policy" in prompt
    widget.root.get_by_role("tab", name="Every window size").click()
    expect(widget.root.locator("[data-sizes]")).to_contain_text("72–78, 97 and up")
    widget.page.keyboard.press("ArrowRight")
    expect(widget.listing).to_contain_text("import")
    printed = subprocess.check_output([sys.executable, widget.download("Download")], text=True)
    assert printed.endswith(prompt + "\n")


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_blocks_are_to_scale_and_rows_glide_unless_motion_is_reduced(
    new_page, site, motion, glides
):
    page = new_page(reduced_motion=motion)
    page.goto(site)
    widget = Widget(page).live()
    widths = [
        page.locator(".block", has_text=name).bounding_box()["width"]
        for name in ("tool list", "instruction")
    ]
    assert widths[1] / widths[0] == pytest.approx(7 / 4, rel=0.01)
    widget.row("tools").evaluate(
        """row => new MutationObserver(() => (window.glides ??= row.getAnimations().length > 0))
          .observe(row, { attributeFilter: ["data-status"] })"""
    )
    widget.window.fill("15")
    assert widget.keys() == "spec goal obs tools rag history scratch"
    assert page.evaluate("glides") is glides


def test_a_click_lands_although_it_leaves_a_tall_text(widget):
    widget.field("history", "content").fill("Lamps. " * 300)
    box = widget.settled().field("scratch", "required")
    box.hover()
    place = box.bounding_box()
    widget.page.mouse.down()
    assert box.bounding_box() == place
    widget.page.mouse.up()
    expect(box).to_be_checked()
