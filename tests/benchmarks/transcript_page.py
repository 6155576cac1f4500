"""How the transcript page behaves on 5 MB: the time to open it, and the longest frame meanwhile."""

import json
import time

from tests.benchmarks.report import report
from tests.transcripts.writers import chat, shop

FRAME_MS = 1000 / 60
WATCH = """() => {
  const bar = document.querySelector("progress");
  Object.assign(window, { longest: 0, steps: new Set() });
  let last = performance.now();
  (function frame() {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
    steps.add(bar.value);
    requestAnimationFrame(frame);
  })();
}"""
IDLE = "[data-state=live]:not([data-busy])"


def run(browser, site, file):
    """`file` is a scratch path. Handed over as bytes, the upload itself would stall the page."""
    file.write_text(json.dumps(chat(shop(2150, 24))), encoding="utf-8")
    page = browser.new_page()
    page.goto(site + "transcript/")
    page.wait_for_selector(IDLE)
    page.evaluate(WATCH)
    start = time.perf_counter()
    page.set_input_files("input[type=file]", file)
    page.wait_for_selector(f"h2:text('{file.name}')", timeout=120_000)
    opened = time.perf_counter()
    page.wait_for_selector(IDLE, timeout=120_000)
    billed = time.perf_counter()
    page.fill("[name=window]", "100000")
    page.wait_for_selector("#transcript-picture:has-text('of 100,000')")
    longest, steps = page.evaluate("[longest, steps.size]")
    detail = f"open in {opened - start:.1f} s, {steps} steps of progress"
    detail += f", the bill {billed - opened:.1f} s later"
    detail += f", a new WINDOW in {time.perf_counter() - billed:.1f} s"
    name = f"Longest frame on {file.stat().st_size / 2**20:.1f} MB, in display frames"
    report(name, longest / FRAME_MS, detail=detail)
    file.write_text(json.dumps([{"role": "user", "content": "hello"}] * 480_000), encoding="utf-8")
    start = time.perf_counter()
    page.set_input_files("input[type=file]", file)
    page.get_by_text("20,000").first.wait_for()
    size = f"{file.stat().st_size / 1e6:.0f} MB"
    report("Seconds to refuse 480,000 messages", time.perf_counter() - start, detail=size)
    page.close()
