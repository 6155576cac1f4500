"""From a real key press to the end of the frame that shows Python's answer."""

import random
import re
from pathlib import Path

from tests.benchmarks.packing import make_items
from tests.benchmarks.report import percentile, report
from tests.support import link_to

from whatfits.lab.packer.scenario import Scenario

EDITS = 100
SLIDES = ["ArrowRight"] * 25 + ["ArrowLeft"] * 25
FRAME_MS = """async () => {
  const times = [];
  while (times.length < 61) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, n) => time - times[n]).sort((a, b) => a - b)[30];
}"""
# A message posted from a frame callback arrives once that frame has been laid out and painted.
WATCH_NEXT_EDIT = """(type) => {
  const widget = document.querySelector("[data-widget]");
  window.latency = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The key changed nothing")), 60_000);
    addEventListener(type ?? "keydown", ({ timeStamp }) => {
      new MutationObserver((_, observer) => {
        observer.disconnect();
        const patched = performance.now() - timeStamp;
        requestAnimationFrame(() => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve([patched, performance.now() - timeStamp]);
          port2.postMessage(null);
        });
      }).observe(widget, { attributeFilter: ["data-redraws"] });
    }, { once: true, capture: true });
  });
}"""


def latencies(page, selector, keys):
    rng = random.Random(1)
    page.locator("[data-widget]").locator(selector).first.focus()
    times = []
    for number in range(EDITS):
        page.evaluate(WATCH_NEXT_EDIT)
        page.wait_for_timeout(rng.uniform(50, 100))  # A typist's pace, out of step with the frames.
        page.keyboard.press(keys[number % len(keys)])
        times.append(page.evaluate("latency"))
    return zip(*times, strict=True)


def drag_latencies(page):
    """From each move of a pointer that holds the window's edge, to the paint."""
    rng, box = random.Random(1), page.locator("[data-widget] [type=range]").bounding_box()
    end, y = box["x"] + box["width"], box["y"] + box["height"] / 2
    page.mouse.move(end - 20, y)
    page.mouse.down()
    times = []
    for number in range(EDITS):
        page.wait_for_timeout(rng.uniform(50, 100))
        page.evaluate(WATCH_NEXT_EDIT, "pointermove")
        page.mouse.move(end - 20 * (2 + abs(number % 10 - 5)), y)
        times.append(page.evaluate("latency")[1])
    page.mouse.up()
    return times


def renderer_megabytes(browser):
    """The proportional set size of the tab's processes. Only Linux tells it."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    files = [Path(f"/proc/{p['id']}/smaps_rollup") for p in processes if p["type"] == "renderer"]
    sizes = [re.search(r"Pss:\s+(\d+)", file.read_text()) for file in files if file.exists()]
    return sum(int(size[1]) for size in sizes) * 1024 / 1e6


def run(browser, site):
    large = link_to(Scenario(10_000, tuple(make_items(1000))))
    edits = {
        "slider": ("[type=range]", SLIDES),
        "typing": ("[name=content]", [*"some ", *["Backspace"] * 4]),
    }
    for name, fragment, limits in (("stage 01", "", (1, 2)), ("1,000 items", large, (6, 6))):
        with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
            page = context.new_page()
            page.goto(f"{site}playground/{fragment}")
            page.wait_for_selector("[data-state=live]")
            frame = page.evaluate(FRAME_MS)
            report("A display frame, in ms", frame)
            for edit, (selector, keys) in edits.items():
                patched, times = latencies(page, selector, keys)
                for label, share, limit in (("median", 0.5, limits[0]), ("p95", 0.95, limits[1])):
                    value = percentile(times, share)
                    detail = f"{value:.1f} ms, of which {percentile(patched, share):.1f} to patch"
                    report(
                        f"Frames to paint, {name}, {edit}, {label}", value / frame, limit, detail
                    )
            if megabytes := renderer_megabytes(browser):
                report(f"Tab memory in MB, {name}", megabytes)
