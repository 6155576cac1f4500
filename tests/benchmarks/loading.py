"""Navigation to a live widget, beside stock Pyodide's first result. Every visit is cold."""

import shutil
import signal
from contextlib import nullcontext
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from tests.benchmarks.report import report
from tests.benchmarks.slowing import slow_host, slow_processor

ROUNDS = 7
PYODIDE = Path(__file__).parents[2] / "node_modules" / "pyodide"
STOCK_PAGE = """<!doctype html><body><script>
new Worker("worker.js", { type: "module" }).onmessage = () => document.body.dataset.state = "live";
</script>"""
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("1 + 1"));"""
NOTE_THE_TIME = """window.liveAt = new Promise((resolve, reject) => {
  new MutationObserver(() => {
    if (document.querySelector("[data-state=live]")) resolve(performance.now());
    if (document.querySelector("[data-state=failed]")) reject(new Error("Python did not start"));
  }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
});"""
# The slider is moved as soon as it can answer, and the clock stops when the picture has changed.
MOVE_THE_SLIDER = """window.redrawnAt = new Promise((resolve) => {
  new MutationObserver((_, observer) => {
    observer.disconnect();
    const slider = document.querySelector("[data-widget] [type=range]");
    const dropped = () => document.querySelectorAll("[data-status=dropped]").length;
    const before = dropped();
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    (function look() {
      if (dropped() !== before) resolve(performance.now());
      else requestAnimationFrame(look);
    })();
  }).observe(document, { subtree: true, attributeFilter: ["data-drawn-ahead"] });
});"""


def visit(browser, address, folder, condition=None, until="liveAt"):
    """Seconds to that moment, and the megabytes of the files that were asked for."""
    with browser.new_context() as context:
        asked = []
        context.on("request", lambda request: asked.append(request.url))
        context.add_init_script(NOTE_THE_TIME if until == "liveAt" else MOVE_THE_SLIDER)
        page = context.new_page()
        # A new window spends its first second starting its own interface, on the same cores.
        page.wait_for_timeout(2000)
        with condition(browser) if condition else nullcontext():
            page.goto(address, wait_until="commit")
            seconds = page.evaluate(until) / 1000
    files = [folder / urlsplit(url).path[1:] for url in asked if url.startswith("http")]
    files = [file / "index.html" if file.is_dir() else file for file in files]
    return seconds, sum(file.stat().st_size for file in files if file.exists()) / 1e6


def compare(browser, site, folder, name, rounds, limit=None, condition=None, until="liveAt"):
    ours, theirs = [], []
    for _ in range(rounds):
        theirs.append(visit(browser, site + "stock/", folder, condition))
        ours.append(visit(browser, site + "lessons/window/", folder, condition, until))
    our_time, their_time = (median(seconds for seconds, _ in runs) for runs in (ours, theirs))
    detail = f"{our_time:.2f} s against {their_time:.2f} s"
    moment = "live" if until == "liveAt" else "a redraw"
    report(f"Navigation to {moment} / stock Pyodide{name}", our_time / their_time, limit, detail)
    return ours[0][1], theirs[0][1]


def run(browser, site, folder):
    stock = shutil.copytree(PYODIDE, folder / "stock")
    (stock / "index.html").write_text(STOCK_PAGE)
    (stock / "worker.js").write_text(STOCK_WORKER)
    ours, theirs = compare(browser, site, folder, "", ROUNDS, 0.25)
    report("MB sent, with no compression by the host", ours, 6.5, f"stock {theirs:.2f}")
    with slow_host(folder, megabits=10) as slow_site:
        compare(browser, slow_site, folder, ", 10 Mbit/s", 3)
        compare(browser, slow_site, folder, ", 10 Mbit/s", 3, 0.15, until="redrawnAt")
    if hasattr(signal, "SIGSTOP"):
        compare(browser, site, folder, ", CPU / 4", 3, condition=slow_processor)
