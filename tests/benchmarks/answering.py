"""Granite in a widget: beside the sliders, and as one plain worker in turns with its baselines."""

import time
from collections import defaultdict
from itertools import product
from statistics import median

from playwright.sync_api import expect, sync_playwright
from tests.benchmarks.editing import SLIDES, drag_latencies, latencies, renderer_megabytes
from tests.benchmarks.model_baselines import PRODUCTS, WLLAMA
from tests.benchmarks.model_site import PLAIN, download_beforehand, model_site, tuned_context
from tests.benchmarks.report import percentile, report
from tests.browser.driver import Answer, Figure, Widget
from tests.support import link_to

from whatfits import ContextItem
from whatfits.course.chromium import launch_chromium
from whatfits.lab.answers.asking import MOST_WRITTEN
from whatfits.lab.answers.timing import timed_asks
from whatfits.lab.packer.scenario import Scenario

ROUNDS = 3
STAGES = "window", "cache"
NOTES = " ".join(f"Shelf {n} holds lamps and rugs." for n in range(11, 30))
# Of its 250 tokens, these blanks are the first of the item and one of the last tenth.
EDITED = "{} job failed because of a deadlock. " + NOTES + " Shelf 30 holds {}. Why did it fail?"
TIME_THE_ANSWER = """() => {
  window.times = new Promise((resolve) => addEventListener("input", ({ timeStamp }) => {
    const before = document.querySelector("[data-prompt]").textContent;
    let first;
    new MutationObserver((_, observer) => {
      const answer = document.querySelector("[data-answer][data-source=live]");
      if (!answer || answer.querySelector("[data-prompt]").textContent === before) return;
      first ??= performance.now() - timeStamp;
      if ("busy" in answer.dataset) return;
      observer.disconnect();
      resolve([first / 1000, (performance.now() - timeStamp) / 1000]);
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  }, { once: true, capture: true }));
}"""


def running(context, address):
    page = context.new_page()
    page.goto(address)
    Widget(page).live()
    Answer(page).start()
    return page


def asking(context, site, text, **question):
    item = ContextItem("note", text, "instructions", 1, True)
    page = running(
        context, f"{site.address}playground/{link_to(Scenario(9000, (item,), **question))}"
    )
    Answer(page).whole()
    return page


def answer_times(page, text):
    """Seconds from an edit to the first word with the bars, and to the last word."""
    page.evaluate(TIME_THE_ANSWER)
    Widget(page).field("note", "content").fill(text)
    return page.evaluate("times")


def reading_speed(page):
    """From the cache stage's own figure, whose first call reuses next to nothing."""
    page.locator("details.further").evaluate("(further) => { further.open = true }")
    figure = Figure(page, "timing").live().root
    rows = figure.locator("[data-figure-source=live] [data-reused]")
    expect(rows).to_have_count(3, timeout=120_000)
    figure.get_by_role("button", name="Time it again").click()
    expect(rows).not_to_have_count(3)
    expect(rows).to_have_count(3, timeout=120_000)
    first = page.evaluate("calls.at(-3)")
    return first["tokens"], (first["tokens"] - first["reused"]) / first["seconds"]


def beside_the_sliders(browser, site):
    with tuned_context(browser) as context:
        download_beforehand(context, site)
        page = context.new_page()
        page.goto(site.address + "playground/")
        Widget(page).live()
        key = page.locator("[data-key]").last.get_attribute("data-key")
        text, required = (Widget(page).field(key, name) for name in ("content", "required"))

        def timed():
            """Each new text gives the model, once it is on, a long prompt to read."""
            text.fill("Lamps. " * 300)
            required.check()
            Widget(page).window.fill("330")
            keys = [*latencies(page, "[type=range]", SLIDES)][1]
            text.fill("Chairs. " * 300)
            return {"Key": keys, "Drag": drag_latencies(page)}

        without = timed()
        page.get_by_role("button", name="Reset").click()
        written = Answer(page).start().whole()
        prompt = Answer(page).prompt.text_content()
        report("Tab memory in MB, a widget with the model", renderer_megabytes(browser), 1400)
        beside = timed()
        expect(Answer(page).root).to_have_attribute("data-busy", "")
        for name, (label, share) in product(without, (("median", 0.5), ("p95", 0.95))):
            ours, theirs = percentile(beside[name], share), percentile(without[name], share)
            detail = f"{ours:.0f} ms against {theirs:.0f}"
            report(f"{name} to paint, model busy / off, {label}", ours / theirs, 1.3, detail)
        text.fill("1 " * 900)
        Widget(page).window.fill("940")
        Answer(page).whole("1 1 1")
        report("The same memory, near its longest prompt", renderer_megabytes(browser), 1400)
    return prompt, written


def in_turns(context, site, prompt, written):
    cache = running(context, site.address + "lessons/cache/")
    short = {"opening": "It failed because of a", "right_answers": ("deadlock",)}
    editing = asking(context, site, EDITED.format("My", "mugs"), **short)
    writing = asking(context, site, "Tell a long story.", opening="Once upon a time")
    wllama, products = context.new_page(), context.new_page()
    for page, script, given in ((wllama, WLLAMA, 1), (products, PRODUCTS, site.config)):
        page.goto(site.baselines)
        page.evaluate(script, given)
    theirs = wllama.evaluate("(prompt) => complete(prompt, 32)", prompt)["choices"][0]["text"]
    print(f"To the playground we write {written!r}, and wllama {theirs!r}.")

    runs = defaultdict(list)
    for number, word in enumerate(["Our", "His", "Her", "Their", "Your"][:ROUNDS]):
        tokens, speed = reading_speed(cache)
        runs["read"].append(speed)
        runs["read limit"].append(products.evaluate(f"tokensASecond({tokens}, 1, false)"))
        runs["early"].append(answer_times(editing, EDITED.format(word, "mugs")))
        runs["late"].append(answer_times(editing, EDITED.format(word, "pans")))
        first, last = answer_times(writing, f"Tell a long story about {number} foxes.")
        expect(writing.locator(".written")).to_contain_text("…")  # It wrote all that it may.
        runs["write"].append((MOST_WRITTEN - 1) / (last - first))
        runs["write limit"].append(products.evaluate(f"tokensASecond(1, {MOST_WRITTEN}, true)"))
        began = time.perf_counter()
        wllama.evaluate("(prompt) => complete(prompt, 1)", timed_asks(number)[0].prompt)
        runs["wllama"].append(tokens / (time.perf_counter() - began))
    return runs


def compare(name, ours, theirs, unit, least):
    ratio = median(a / b for a, b in zip(ours, theirs, strict=True))
    report(name, ratio, None, f"{median(ours):.2f} against {median(theirs):.2f} {unit}", least)


def run(browser, site):
    first_answer = beside_the_sliders(browser, site)
    with tuned_context(browser, PLAIN) as context:
        runs = in_turns(context, site, *first_answer)
    compare(
        "Reading a prompt / wllama, one thread each", runs["read"], runs["wllama"], "tokens/s", 8
    )
    compare("Reading / its matrix products", runs["read"], runs["read limit"], "tokens/s", 0.8)
    compare("Writing / its matrix products", runs["write"], runs["write limit"], "tokens/s", 0.7)
    for moment, label in enumerate(("first word", "whole answer")):
        early, late = ([each[moment] for each in runs[name]] for name in ("early", "late"))
        compare(f"An early edit / a late one, to the {label}", early, late, "s", 5)


if __name__ == "__main__":
    with model_site(*STAGES) as site, sync_playwright() as playwright:
        run(launch_chromium(playwright), site)
