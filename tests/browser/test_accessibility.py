import json

import pytest
from playwright.sync_api import expect

from browser.driver import Exercise, Widget, hold
from support import ROOT
from whatfits.course.lessons import lesson_folders

AXE = (ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")
FINDINGS = """async (options) => {
  for (const listing of [...document.querySelectorAll(".module > pre")].slice(4)) {
    listing.textContent = "More of the same markup, which would take a minute to check.";
  }
  // A field that has scrolled partly under the sticky box would be measured as too small.
  for (const each of [window, ...document.querySelectorAll(".widget")]) each.scrollTo(0, 0);
  const { violations } = await axe.run({ exclude: ["iframe"] }, options);
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ target, failureSummary }) => [id, target, failureSummary]));
}"""
# A Chinese label has no spaces, so a narrow column can stand it on end.
STACKED_LABELS = """() => [...document.querySelectorAll("label > span, button, th")]
  .filter((each) => each.checkVisibility() && /^\\S{2,4}$/.test(each.textContent))
  .filter((each) => {
    const text = document.createRange();
    text.selectNodeContents(each.lastChild);
    return new Set([...text.getClientRects()].map(({ top }) => top)).size > 1;
  })
  .map((each) => each.textContent)"""
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
PAGES = [
    *("", "playground/", "transcript/", "lessons/", "glossary/", "source/", "report/", "project/"),
    *(f"lessons/{slug}/" for slug in lesson_folders()),
    # An embed has the same parts as its stage, so one of each kind stands for the rest.
    *("embed/window/", "embed/cache/widget/", "embed/trust/exercise/", "embed/playground/"),
]


def findings(page):
    """Every rule of axe, with WCAG 2.2's. Only colours differ between the themes."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE)
    found = []
    every_rule = {"rules": {"target-size": {"enabled": True}}}
    for theme, options in (("light", every_rule), ("dark", {"runOnly": COLOUR_RULES})):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        found += page.evaluate(FINDINGS, options | {"resultTypes": ["violations"]})
    return [[page.url, *each] for each in found]


@pytest.mark.parametrize("language", ["", "zh/"])
def test_axe_finds_nothing_and_nothing_scrolls_sideways(page, site, language):
    hold(page, "**/*.bin")  # A page arrives drawn, so this need not wait for Python.
    found = []
    for address in PAGES:
        page.goto(site + language + address)
        found += findings(page)
        page.locator("details").evaluate_all("all => all.forEach((each) => each.open = true)")
        for width in (360, 640, 1280):  # 640 is a laptop at 200% zoom.
            page.set_viewport_size({"width": width, "height": 720})
            if page.evaluate("document.documentElement.scrollWidth") > width:
                found.append([page.url, f"scrolls sideways at {width} px"])
            found += [[page.url, width, label] for label in page.evaluate(STACKED_LABELS)]
    assert found == []


@pytest.mark.parametrize(
    "address", ["playground/", "lessons/just-in-time/", "zh/lessons/capstone/"]
)
def test_axe_finds_nothing_in_any_tab_or_dialog(page, site, address):
    page.goto(site + address)
    widget, found = Widget(page).live(), []
    widget.root.locator(".more-settings summary").click()
    widget.window.fill("0")
    for tab in widget.root.get_by_role("tab").all():
        tab.click()
        expect(tab).to_have_attribute("aria-selected", "true")
        found += findings(widget.settled().page)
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
    page = new_page(color_scheme=theme)
    page.goto(site + "playground/")
    widget = Widget(page).live()
    page.evaluate(AXE)
    page.add_style_tag(content=":root { --glide: 1000s step-end; }")  # Holds the first frame.
    for window in ("15", "100"):  # Out of the box, and back in.
        page.evaluate("document.getAnimations().forEach((each) => each.finish())")
        widget.window.fill(window)
        assert widget.settled().page.evaluate("document.getAnimations().length") > 0
        assert page.evaluate(FINDINGS, {"runOnly": COLOUR_RULES}) == []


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
    expect(announcer).to_contain_text("Kept: goal, spec, obs.")


@pytest.mark.parametrize("width", [360, 1440])
def test_the_box_that_stays_in_view_never_hides_the_focus(page, site, width):
    page.set_viewport_size({"width": width, "height": 640})
    page.goto(f"{site}lessons/position/")
    widget = Widget(page).live()
    page.click("[data-start]")  # The challenge's goals make the box taller.
    widget.settled().button("Share").focus()
    for _ in range(20):
        page.keyboard.press("Shift+Tab")
        box, focus = (page.locator(each).bounding_box() for each in (".stage", ":focus"))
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
        box, focus = page.locator(".stage").bounding_box(), message.bounding_box()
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
