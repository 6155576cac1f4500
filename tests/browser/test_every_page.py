import re

import pytest

from browser.axe import EVERY_RULE, findings, run_axe
from browser.driver import hold
from support import sample
from whatfits.course.authoring.lessons import lesson_folders

pytestmark = pytest.mark.sweep
# A Chinese label has no spaces, so a narrow column can stand it on end.
STACKED_LABELS = """() => [...document.querySelectorAll("label > span, button, th")]
  .filter((each) => each.checkVisibility() && /^\\S{2,4}$/.test(each.textContent))
  .filter((each) => {
    const text = document.createRange();
    text.selectNodeContents(each.lastChild);
    return new Set([...text.getClientRects()].map(({ top }) => top)).size > 1;
  })
  .map((each) => each.textContent)"""
PARTS_IN_VIEW = """() => [...new Set([...document.querySelectorAll("main [class]")]
  .filter((each) => each.checkVisibility()).map((each) => each.classList[0]))].sort().join()"""


def one_of_each_template(addresses):
    """Of the stages, one with a packer and a figure, and one with a replay. Of those, one embed."""
    others = lesson_folders().keys() - {"position", "capstone"}
    chosen = [each for each in addresses if others.isdisjoint(each.split("/"))]
    return [each for each in chosen if not re.search("(embed|present)/capstone/", each)]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_axe_finds_nothing_and_nothing_scrolls_sideways(page, site, built, language):
    addresses = sorted(file.relative_to(built).as_posix() for file in built.rglob("*.html"))
    assert {f"zh/embed/{slug}/index.html" for slug in lesson_folders()} < set(addresses)
    addresses = [each for each in addresses if each.startswith("zh/") == (language == "zh")]
    # The sample has each template once, in one language or the other.
    addresses = sample(addresses, one_of_each_template(addresses)[language == "zh" :: 2])
    hold(page, "**/py*.bin")  # A page arrives drawn, so this need not wait for Python.
    found = []
    for address in addresses:
        page.goto(site + address.removesuffix("index.html"))
        remove_from = "(all, n) => all.slice(n).forEach((each) => each.remove())"
        page.locator(".module").evaluate_all(remove_from, sample(999, 3))  # Of the source page
        found += findings(page)
        page.locator("details").evaluate_all("all => all.forEach((each) => each.open = true)")
        for width in (360, 640, 1280):  # 640 is a laptop at 200% zoom.
            page.set_viewport_size({"width": width, "height": 720})
            if page.evaluate("document.documentElement.scrollWidth") > width:
                found.append([page.url, f"scrolls sideways at {width} px"])
            found += [[page.url, width, label] for label in page.evaluate(STACKED_LABELS)]
    assert found == []


@pytest.mark.parametrize("slug", sample([*lesson_folders()], ["trust"]))
def test_each_picture_of_a_stage_has_text_and_no_control_that_needs_a_mouse(page, site, slug):
    hold(page, "**/py*.bin")
    page.goto(f"{site}present/{slug}/")
    page.wait_for_selector("[data-drawn-ahead]", state="attached")
    seen, found = set(), []
    for _ in range(page.locator("[data-slide]").count()):
        if (parts := page.evaluate(PARTS_IN_VIEW)) not in seen:
            seen.add(parts)
            found += run_axe(page, EVERY_RULE)
            assert page.locator("[data-action]:not(button)").count() == 0
            for picture in page.locator("[data-picture]:visible").all():
                assert len(picture.aria_snapshot()) > 80
        page.keyboard.press("PageDown")
    assert len(seen) > 3 and found == []
