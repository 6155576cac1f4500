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
# The first figure with a slider or a switch is moved as soon as it can answer. The clock stops at
# the end of the frame that shows its answer, and not before the page's fonts have arrived.
TOUCH_A_FIGURE = """window.answeredAt = (async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const controls = "[data-figure] [type=range], [data-figure] .switch [aria-pressed=false]";
  const ready = "[data-figure-state=live], [data-figure-drawn-ahead]";
  let control;
  while (!(control = document.querySelector(controls))?.closest(ready)) await frame();
  const figure = control.closest("[data-figure]");
  const before = figure.innerHTML;
  if (control.type === "range") {
    control.value = control.value === control.max ? control.min : control.max;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  } else control.click();
  while (figure.innerHTML === before) await frame();
  await document.fonts.ready;
  await frame();
  await new Promise((painted) => setTimeout(painted));
  return performance.now();
})();"""
FIGURES_OF = "window", "request", "compaction", "retrieval", "trimming"
"""These stages begin with a packer, a short chat, a long chat, the largest page and a request."""


def visit(browser, address, folder, condition=None, until="liveAt"):
    """Seconds to that moment, and the megabytes of the files that were asked for."""
    with browser.new_context() as context:
        asked = []
        context.on("request", lambda request: asked.append(request.url))
        context.add_init_script(NOTE_THE_TIME if until == "liveAt" else TOUCH_A_FIGURE)
        page = context.new_page()
        # A new window spends its first second starting its own interface, on the same cores.
        page.wait_for_timeout(2000)
        with condition(browser) if condition else nullcontext():
            page.goto(address, wait_until="commit")
            seconds = page.evaluate(until) / 1000
    files = [folder / urlsplit(url).path[1:] for url in asked if url.startswith("http")]
    files = [file / "index.html" if file.is_dir() else file for file in files]
    return seconds, sum(file.stat().st_size for file in files if file.exists()) / 1e6


def compare(browser, site, folder, name, rounds, limit=None, condition=None):
    ours, theirs = [], []
    for _ in range(rounds):
        theirs.append(visit(browser, site + "stock/", folder, condition))
        ours.append(visit(browser, site + "lessons/window/", folder, condition))
    our_time, their_time = (median(seconds for seconds, _ in runs) for runs in (ours, theirs))
    detail = f"{our_time:.2f} s against {their_time:.2f} s"
    report(f"Navigation to live / stock Pyodide{name}", our_time / their_time, limit, detail)
    return ours[0][1], theirs[0][1], their_time


def first_figures(browser, site, folder, stock_seconds, stages=FIGURES_OF):
    for slug in stages:
        address = f"{site}lessons/{slug}/"
        seconds = median(visit(browser, address, folder, until="answeredAt")[0] for _ in range(3))
        name = f"To a figure that answers / stock, 10 Mbit/s: {slug}"
        report(name, seconds / stock_seconds, 0.06, f"{seconds:.2f} s")


def add_stock_pyodide(folder):
    stock = shutil.copytree(PYODIDE, folder / "stock", dirs_exist_ok=True)
    (stock / "index.html").write_text(STOCK_PAGE)
    (stock / "worker.js").write_text(STOCK_WORKER)


def run(browser, site, folder):
    add_stock_pyodide(folder)
    ours, theirs, _ = compare(browser, site, folder, "", ROUNDS, 0.25)
    report("MB sent, with no compression by the host", ours, 6.5, f"stock {theirs:.2f}")
    with slow_host(folder, megabits=10) as slow_site:
        *_, stock_seconds = compare(browser, slow_site, folder, ", 10 Mbit/s", 3)
        first_figures(browser, slow_site, folder, stock_seconds)
    if hasattr(signal, "SIGSTOP"):
        compare(browser, site, folder, ", CPU / 4", 3, condition=slow_processor)
