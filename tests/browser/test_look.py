"""What holds for the look of every page: our fonts, legible text, and a header of one row."""

import pytest
from playwright.sync_api import expect

from browser.driver import hold
from support import sample

HARD_TO_READ = """() => {
  const isTurned = (element) => {
    if (!element) return false;
    const { writingMode, rotate, transform } = getComputedStyle(element);
    return writingMode !== "horizontal-tb" || !["none", "0deg"].includes(rotate)
      || Math.abs(new DOMMatrix(transform).b) > 0.01 || isTurned(element.parentElement);
  };
  const ownText = (element) => element.matches("input, textarea, select") ? element.value
    : [...element.childNodes].map((each) => each.nodeType === 3 ? each.data : "").join("").trim();
  const found = new Set();
  for (const element of document.querySelectorAll("body *")) {
    if (!ownText(element) || element.closest(".for-readers")) continue;
    if (!element.checkVisibility({ visibilityProperty: true })) continue;
    // Text in an SVG shrinks with its picture.
    const { a = 1, b = 0 } = element.getScreenCTM?.() ?? {};
    const size = parseFloat(getComputedStyle(element).fontSize) * Math.hypot(a, b);
    const name = `${element.localName} in .${element.closest("[class]").classList[0]}`;
    if (size < 13.95) found.add(`${name} is ${size.toFixed(1)} px`);
    if (isTurned(element)) found.add(`${name} is rotated`);
  }
  return [...found];
}"""
UNFOLD = """() => {
  for (const each of document.querySelectorAll("details")) each.open = true;
  for (const each of document.querySelectorAll(".prediction")) each.dataset.result = "right";
}"""
HEADER_IS_ONE_ROW = """() => {
  const boxes = [...document.querySelectorAll(".masthead :is(a, button)")]
    .filter((each) => each.checkVisibility()).map((each) => each.getBoundingClientRect());
  return boxes.every((one) => boxes.every((other) => one.top < other.bottom));
}"""


@pytest.mark.sweep
@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_text_is_small_or_rotated_and_a_phone_needs_no_scrolling(page, site, built, language):
    addresses = sorted(file.relative_to(built).as_posix() for file in built.rglob("*.html"))
    addresses = [each for each in addresses if each.startswith("zh/") == (language == "zh")]
    articles = [each for each in addresses if {"embed", "present"}.isdisjoint(each.split("/"))]
    hold(page, "**/py*.bin")  # A page arrives drawn, so this need not wait for Python.
    found = {}
    for address in sample(addresses, articles[language == "zh" :: 2]):
        page.goto(site + address.removesuffix("index.html"))
        page.locator(".module").evaluate_all("all => all.slice(3).forEach((e) => e.remove())")
        page.evaluate(UNFOLD)
        for width in (390, 1024):
            page.set_viewport_size({"width": width, "height": 720})
            faults = page.evaluate(HARD_TO_READ)
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append("it scrolls sideways")
            if not page.evaluate(HEADER_IS_ONE_ROW):
                faults.append("the header has several rows")
            for fault in faults:
                found.setdefault(fault, f"{address} at {width} px")
    assert found == {}


def test_small_and_rotated_text_would_be_found(page):
    page.set_content(
        '<p class="small" style="font-size: 13px">a</p><p class="fine">b</p>'
        '<p class="turned" style="rotate: 90deg"><b>c</b></p>'
        '<svg class="shrunk" viewBox="0 0 200 200" width="100"><text y="20">d</text></svg>'
    )
    faults = ["p in .small is 13.0 px", "b in .turned is rotated", "text in .shrunk is 8.0 px"]
    assert page.evaluate(HARD_TO_READ) == faults


def test_our_three_fonts_load(page, site):
    page.goto(site + "zh/source/")
    loaded = """async () => [...await document.fonts.ready]
      .filter((each) => each.status === "loaded").map((each) => each.family.replaceAll('"', ""))"""
    assert {"Source Serif 4", "Inter", "JetBrains Mono"} <= set(page.evaluate(loaded))


def test_on_a_phone_the_menu_opens_with_no_script(new_page, site):
    page = new_page(java_script_enabled=False, viewport={"width": 390, "height": 720})
    page.goto(site + "glossary/")
    link = page.get_by_role("link", name="For instructors")
    expect(link).to_be_hidden()
    page.get_by_role("button", name="More").click()
    link.click()
    expect(page).to_have_url(site + "teach/")


def test_the_review_and_the_report_show_a_passed_design_and_a_missed_broken_run(page, site):
    page.goto(site + "review/")
    broken = page.locator("[data-broken] [data-quiz]")
    name = "trust.broken"
    page.locator(f"[data-quiz='{name}']").locator("button:not(.is-right)").first.click()
    stored = page.evaluate("Object.keys(localStorage).find((key) => key.includes('recall.1:'))")
    passed = stored.partition("recall.1:")[0] + "progress.1:compaction.design:exercise"
    page.evaluate("key => localStorage.setItem(key, 'true')", passed)
    page.reload()
    expect(page.locator("[data-from=compaction]").first).to_be_visible()
    expect(page.locator("[data-from]:visible")).to_have_count(4)
    expect(broken.first).to_have_attribute("data-quiz", name)
    expect(broken.first).to_contain_text("You missed this one", use_inner_text=True)
    page.goto(site + "report/")
    design = page.locator('[data-report-on="compaction.design"] [data-part=design]')
    expect(design).to_have_text("✓ passed")
    expect(page.locator("[data-report-broken]:visible td").first).to_have_text("missed")
    expect(page.locator("[data-report-broken]:visible")).to_have_count(1)
