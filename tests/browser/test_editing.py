import subprocess
import sys

import pytest
from playwright.sync_api import expect

from browser.driver import Widget
from support import MARKUP
from whatfits.lab.packer.scenario import RULE_ITEM_FIELDS


def test_the_window_decides_what_is_kept(widget):
    assert widget.inside() == "goal spec tools obs"
    widget.window.fill("15")
    assert widget.inside() == "goal spec obs"
    expect(widget.slider).to_have_value("15")
    expect(widget.row("tools")).to_contain_text("needs 4, only 3 left")
    widget.slider.press("ArrowLeft")
    expect(widget.window).to_have_value("14")
    expect(widget.fact("timeout")).to_have_text("timeout lost")
    widget.window.fill("9")
    expect(widget.root.locator("[data-overflow]")).to_contain_text("3 words short")


def test_settings_and_item_fields_reach_the_packer(widget):
    widget.field("rag", "priority").fill("80")
    assert widget.inside() == "goal spec rag"
    widget.field("obs", "required").check()
    assert widget.inside() == "goal spec tools obs"
    widget.setting("strategy").select_option("cutoff")
    assert widget.inside() == "goal spec obs"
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
    keyboard.press("Shift+Tab")
    keyboard.type("note")
    keyboard.press("Shift+Tab")
    for _ in range(3):
        keyboard.press("ArrowUp")
    assert widget.keys() == "goal spec tools obs note rag history scratch"
    for key in ["Tab"] * 5 + ["Enter", "Tab"]:
        keyboard.press(key)
    keyboard.type("memory")
    keyboard.press("Tab")
    keyboard.type("user")
    expect(widget.listing).to_contain_text('kind="memory" source="user" key="note">\na new note')
    for key in ["Tab"] * (len(RULE_ITEM_FIELDS) + 3) + ["Enter"]:
        keyboard.press(key)
    expect(widget.row("rag").locator("summary")).to_be_focused()
    keyboard.press("Control+z")
    expect(widget.field("note", "content")).to_have_value("a new note")


def test_touch_on_a_phone(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    page.goto(site + "playground/")
    widget = Widget(page).live()
    widget.slider.tap(position={"x": 2, "y": 10})
    expect(widget.root.locator("[data-overflow]")).to_be_visible()
    widget.row("scratch").locator("summary").tap()
    widget.row("scratch").get_by_role("button", name="Move up").tap()
    assert widget.keys().endswith("rag scratch history")
    expect(widget.root.get_by_role("img")).to_be_in_viewport(ratio=1)
    widget.row("scratch").get_by_role("button", name="Delete").tap()
    assert widget.keys().endswith("rag history")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_dragging_a_row_changes_the_prompt_order_and_not_the_selection(widget):
    widget.field("obs", "handle").drag_to(widget.field("goal", "handle"))
    assert widget.inside() == "obs goal spec tools"
    assert widget.listing.inner_text().startswith('<context kind="observation"')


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
    expect(widget.setting("content").first).to_have_value(MARKUP)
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
def test_blocks_are_to_scale_and_glide_unless_motion_is_reduced(new_page, site, motion, glides):
    page = new_page(reduced_motion=motion)
    page.goto(site)
    widget = Widget(page).live()
    expect(widget.root.get_by_role("img")).to_be_in_viewport(ratio=1)
    widths = [
        page.locator(".block", has_text=key).bounding_box()["width"]
        for key in ("tool list", "handbook")
    ]
    assert widths[1] / widths[0] == pytest.approx(26 / 4, rel=0.01)
    page.evaluate("window.moves = 0; addEventListener('transitionrun', () => moves++)")
    widget.window.fill("15")
    assert widget.inside() == "goal spec obs"
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert (page.evaluate("moves") > 0) is glides


def test_a_click_lands_although_it_leaves_a_tall_text(widget):
    widget.field("history", "content").fill("Lamps. " * 300)
    box = widget.settled().field("scratch", "required")
    box.hover()
    place = box.bounding_box()
    widget.page.mouse.down()
    assert box.bounding_box() == place
    widget.page.mouse.up()
    expect(box).to_be_checked()
