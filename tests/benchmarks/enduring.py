"""A longer visit: the next stage, the first Check, and memory after many edits and Stops."""

import re
import time

from tests.benchmarks.editing import renderer_megabytes
from tests.benchmarks.report import report

from whatfits.course.authoring.lessons import lesson_folders

IDLE = "[data-widget][data-state=live]:not([data-busy])"
TYPING_SECONDS = 10
SOLUTION = (lesson_folders()["window"] / "solution.py").read_text(encoding="utf-8")
FILES = """performance.getEntriesByType("resource")
  .map((each) => [each.name, each.transferSize, each.decodedBodySize])"""
EDIT = """async (count) => {
  const widget = document.querySelector("[data-widget]");
  const fields = [...widget.querySelectorAll("[type=range], [data-key=obs] [name=content]")];
  for (let n = 0; n < count; n++) {
    const field = fields[n % 2];
    field.value = n % 2 ? `timeout after ${Math.random()} s` : 15 + (n % 90);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    while (widget.hasAttribute("data-busy")) await new Promise((done) => setTimeout(done));
  }
}"""


def seconds_to_check(page):
    start = time.perf_counter()
    page.locator("[data-check]").dispatch_event("click")
    page.wait_for_selector("[data-exercise][data-result=passed]")
    return time.perf_counter() - start


def stop(page, times):
    page.locator("[data-exercise]").get_by_role("textbox").fill("while True: pass")
    for _ in range(times):
        page.click("[data-check]")
        page.wait_for_selector("[data-verdict]:has-text('Running')")
        page.click("[data-stop]")
        page.wait_for_selector("[data-exercise][data-result=failed]")


def settled_megabytes(browser, page):
    page.locator("[data-exercise]").get_by_role("textbox").fill(SOLUTION)
    seconds_to_check(page)  # So that the newest Python has finished starting.
    page.wait_for_timeout(5000)  # A stopped worker is given two seconds before it is killed.
    page.request_gc()
    for worker in page.workers:
        worker.evaluate("globalThis.gc?.()")
    page.wait_for_timeout(2000)
    return renderer_megabytes(browser)


def run(browser, site):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        for slug in ("tokens", "window"):
            page.goto(f"{site}lessons/{slug}/")
            page.wait_for_selector(IDLE)
        files = page.evaluate(FILES)
        sizes = [sent for name, sent, _ in files if re.search(r"/py[^/]*\.bin$", name)]
        report(
            "Bytes of the runtime sent again on the next stage",
            sum(sizes),
            0,
            f"{len(sizes)} files",
        )

        page.locator("[data-exercise]").scroll_into_view_if_needed()
        page.locator(".cm-content").fill(SOLUTION)
        page.wait_for_timeout(1000 * TYPING_SECONDS)
        first, *later = (seconds_to_check(page) for _ in range(6))
        usual = sorted(later)[2]
        report(
            "The first Check / a later one", first / usual, None, f"{first:.2f} s, {usual:.2f} s"
        )

        widgets = {name for name, _, _ in files if "/editor-" not in name}
        fetched = sum(size for name, _, size in page.evaluate(FILES) if name not in widgets)
        report("MB more for the first exercise", fetched / 1e6, 2.5)

        page.evaluate(EDIT, 300)  # Past the depth of undo, and until the compilers have settled.
        stop(page, 2)
        if before := settled_megabytes(browser, page):
            page.evaluate(EDIT, 2000)
            edited = settled_megabytes(browser, page)
            stop(page, 20)
            after = settled_megabytes(browser, page)
            detail = f"{before:.0f} MB, {edited:.0f} after the edits, {after:.0f} after the Stops"
            report("Memory after 2,000 edits and 20 Stops / before", after / before, None, detail)
