"""This checkout beside another, in turns. Run `python3 build.py` in both, and name the other."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from tests.benchmarks import grading
from tests.benchmarks.building import fresh_clone, seconds_to_build
from tests.benchmarks.editing import latencies, renderer_megabytes
from tests.benchmarks.loading import visit
from tests.benchmarks.report import report
from tests.support import ROOT

from whatfits.course.chromium import launch_chromium
from whatfits.course.site.serve import serving

STAGES = "window", "compaction"


def in_use(browser, address):
    """Milliseconds from a key to the paint, and the tab's memory with every figure started."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.goto(address)
        page.locator("[data-prediction] input").first.check()
        page.locator("[data-commit]").click()
        page.locator("details.further").evaluate_all("all => all.forEach(e => { e.open = true })")
        # An exercise starts downloads as it comes into view, in a checkout with no figures too.
        page.locator("[data-exercise]").scroll_into_view_if_needed()
        for figure in page.locator("[data-figure]:visible").all():
            figure.scroll_into_view_if_needed()
            figure.and_(page.locator("[data-figure-state=live]")).wait_for()
        page.wait_for_selector("[data-widget][data-state=live]:not([data-busy])")
        slider = page.locator("[data-widget] [type=range]").first
        slider.fill(str(int(slider.get_attribute("max")) // 4))
        _, times = latencies(page, "[type=range]", ["ArrowRight"] * 10 + ["ArrowLeft"] * 10)
        page.request_gc()
        return median(times), renderer_megabytes(browser)


def side_by_side(name, pairs, unit):
    ours, theirs = map(median, zip(*pairs, strict=True))
    report(f"{name} / baseline", ours / theirs, 1, f"{ours:.3g} {unit} against {theirs:.3g}")


def pages(baseline):
    folders = ROOT / "dist", baseline / "dist"
    with sync_playwright() as playwright, serving(folders[0]) as ours, serving(folders[1]) as other:
        browser = launch_chromium(playwright)
        for slug in STAGES:
            both = [f"{site}lessons/{slug}/" for site in (ours, other)]
            visits = [[visit(browser, each, ROOT)[0] for each in both] for _ in range(7)]
            side_by_side(f"Navigation to live, {slug}", visits, "s")
            uses = [[in_use(browser, each) for each in both] for _ in range(2)]
            side_by_side(f"Key to paint, {slug}", [(a[0], b[0]) for a, b in uses], "ms")
            side_by_side(f"Tab memory, {slug}", [(a[1], b[1]) for a, b in uses], "MB")


def builds(baseline):
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        clones = fresh_clone(ROOT, ours), fresh_clone(baseline, theirs)
        side_by_side("Building a fresh clone", [[*map(seconds_to_build, clones)]], "s")


if __name__ == "__main__":
    baseline = Path(sys.argv[1]).resolve()
    pages(baseline)
    grading.run_beside(baseline)
    builds(baseline)
