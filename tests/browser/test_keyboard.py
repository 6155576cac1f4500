import pytest
from playwright.sync_api import expect

from browser.axe import findings
from browser.driver import Exercise, Widget
from whatfits.course.authoring.lessons import lesson_folders


def tab_to(page, target, key="Tab"):
    for _ in range(200):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} does not reach {target}")


def test_a_stage_can_be_completed_by_keyboard_alone(page, site):
    page.goto(site + "lessons/window/")
    widget, exercise, keys = Widget(page).live(), Exercise(page), page.keyboard

    tab_to(page, page.get_by_role("radio").first)
    for key in ("Space", "Tab", "Enter"):
        keys.press(key)
    expect(page.locator("[data-prediction]")).not_to_have_attribute("data-result", "untried")

    tab_to(page, page.locator("[data-start]"))
    keys.press("Enter")
    expect(widget.root.locator("[data-goals]")).to_be_visible()
    tab_to(page, widget.field("spec", "content"), "Shift+Tab")
    keys.press("ControlOrMeta+a")
    keys.type("Answer in JSON.")
    expect(page.locator("[data-challenge]")).to_have_attribute("data-result", "solved")

    tab_to(page, page.locator("[data-challenge] summary"))
    tab_to(page, exercise.upgraded().editor)
    keys.press("ControlOrMeta+Enter")
    expect(exercise.root.get_by_role("status")).to_contain_text("Not yet.", timeout=60_000)
    expect(widget.root.locator("[data-packer=yours]")).to_be_visible()  # It follows the verdict.
    assert findings(widget.settled().page) == []
    keys.press("ControlOrMeta+a")
    keys.insert_text((lesson_folders()["window"] / "solution.py").read_text())
    for key in ("Escape", "Tab", "Enter"):
        keys.press(key)
    expect(exercise.root.get_by_role("status")).to_contain_text("Passed.")
    expect(page.locator("[data-tick][data-done]")).to_have_count(3)


@pytest.mark.parametrize("width", [360, 1440])
def test_the_box_that_stays_in_view_never_hides_the_focus(page, site, width):
    page.set_viewport_size({"width": width, "height": 640})
    page.goto(f"{site}lessons/position/")
    widget = Widget(page).live().whole()
    page.click("[data-start]")  # The challenge's goals make the box taller.
    widget.settled().button("Share").focus()
    for _ in range(20):
        page.keyboard.press("Shift+Tab")
        stays = ".pinned" if width < 600 else ".stage"
        box, focus = (page.locator(each).bounding_box() for each in (stays, ":focus"))
        assert focus["y"] + focus["height"] / 2 > box["y"] + box["height"]


def test_the_box_that_stays_in_view_never_hides_a_message_with_the_focus(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{site}playground/")
    widget = Widget(page).live()
    widget.root.get_by_role("tab", name="As messages").click()
    messages = widget.settled().root.locator(".message pre")
    widget.button("Copy").focus()
    widget.button("Copy").evaluate("button => button.scrollIntoView()")
    for message in reversed(messages.all()):
        page.keyboard.press("Shift+Tab")
        expect(message).to_be_focused()
        box, focus = page.locator(".pinned").bounding_box(), message.bounding_box()
        assert focus["y"] + focus["height"] > box["y"] + box["height"]
    assert messages.count() > 1


def test_the_floating_way_back_never_hides_the_focus(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{site}lessons/window/")
    widget = Widget(page).live()
    page.click("[data-start]")
    widget.settled().window.focus()
    for _ in range(20):
        page.keyboard.press("Tab")
        button, focus = (page.locator(each).bounding_box() for each in (".back", ":focus"))
        assert focus["y"] < button["y"]


def test_the_answer_and_a_stages_picture_are_text_that_the_keyboard_reaches(page, site):
    page.goto(site + "lessons/retrieval/")
    widget = Widget(page)
    assert "We send a lamp within 2 days" in widget.root.locator("[data-picture]").aria_snapshot()
    spoken = widget.root.locator("[data-answer]").aria_snapshot()
    assert "90 days of purchase" in spoken and "45 days (right)" in spoken
    tab_to(page, widget.root.locator(".given summary"))
    page.keyboard.press("Enter")
    for key, target in (("Tab", "[data-prompt]"), ("Tab", "[data-run-model]")):
        page.keyboard.press(key)
        expect(widget.root.locator(f".answer-panel {target}")).to_be_focused()
