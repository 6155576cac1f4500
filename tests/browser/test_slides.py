"""A stage on a projector."""

import pytest
from playwright.sync_api import expect

from browser.axe import findings
from browser.driver import Widget, hold
from support import sample
from whatfits.course.authoring.lessons import lesson_folders

PROJECTOR = {"width": 1280, "height": 720}
# A slide that is too tall is made smaller, so its own height is its height over its zoom.
SHARE_OF_THE_ROOM = """(slide) => slide.getBoundingClientRect().height
  / Number(getComputedStyle(slide).zoom) / slide.parentElement.clientHeight"""


def test_a_clicker_steps_through_a_stage_and_nothing_is_saved(new_page, site):
    page = new_page(viewport=PROJECTOR)
    page.goto(site + "present/window/")
    widget, slide = Widget(page).live(), page.locator("[data-slide]:visible")
    kinds = page.locator("[data-slide]").evaluate_all("all => all.map((s) => s.dataset.slide)")

    def step_to(number):
        for _ in range(number - int(page.locator("[data-slide-number]").inner_text().split()[0])):
            page.keyboard.press("ArrowRight")
        expect(slide).to_have_attribute("data-slide", kinds[number - 1])

    step_to(kinds.index("state") + 1)
    expect(slide.locator("figcaption")).to_be_in_viewport(ratio=1)
    expect(slide.locator(".written")).to_be_in_viewport(ratio=1)
    slide.get_by_role("slider").click()  # The arrows must go on stepping after a drag.
    step_to(kinds.index("vote") + 1)
    expect(slide.locator("[data-right]")).to_have_count(0)
    slide.get_by_role("spinbutton").first.fill("31")
    page.keyboard.press("PageDown")
    expect(slide.locator("output").first).to_have_text("31")
    expect(slide.locator("[data-right]")).to_have_attribute("data-vote", "lower")

    step_to(kinds.index("challenge") + 1)
    slide.get_by_role("button", name="Solve it together").click()
    expect(widget.window).to_have_value("15")
    widget.field("spec", "content").fill("answer in JSON")
    expect(widget.root.locator("[data-key][data-status=kept]")).to_have_count(2)
    assert findings(page) == []
    assert page.evaluate("[localStorage.length, document.documentElement.scrollHeight]") == [0, 720]
    page.reload()
    expect(slide).to_have_attribute("data-slide", "challenge")


@pytest.mark.sweep
@pytest.mark.parametrize("language", sample(["", "zh/"], [""]))
def test_every_slide_fits_a_projector_without_being_made_smaller(new_page, site, language):
    page, too_tall = new_page(viewport=PROJECTOR), []
    hold(page, "**/py*.bin")
    for slug in sample([*lesson_folders()], ["window", "tokens", "position", "cache"]):
        page.goto(f"{site}{language}present/{slug}/")
        page.evaluate("document.fonts.ready")
        for number, slide in enumerate(page.locator("[data-slide]").all(), 1):
            expect(slide).to_be_visible()
            if (share := slide.evaluate(SHARE_OF_THE_ROOM)) > 1:
                too_tall.append((slug, number, share))
            page.keyboard.press("PageDown")
    assert too_tall == []
