"""A whole five-turn chat on /agent/, against one plain worker and against wllama on every core.

Alone, it takes a number of rounds, or "memory": python -m tests.benchmarks.chatting 1
"""

import os
import sys
import time
from statistics import median

from playwright.sync_api import sync_playwright
from tests.benchmarks.editing import renderer_megabytes
from tests.benchmarks.model_baselines import WLLAMA
from tests.benchmarks.model_site import PLAIN, download_beforehand, model_site, tuned_context
from tests.benchmarks.report import report

from whatfits.course.chromium import launch_chromium
from whatfits.lab.answers.chatting import MOST_READ, MOST_WRITTEN
from whatfits.shop.agents import SYSTEM
from whatfits.shop.customers import customers

ROUNDS = 3
CUSTOMER = "long_parcel"
IDLE = "[data-agent][data-state=live]:not([data-busy])"


def agent_page(context, site):
    """With the reference agent, and the model running."""
    page = context.new_page()
    page.goto(site.address + "agent/")
    page.wait_for_selector(IDLE)
    page.select_option("#agent-example", "reference")
    page.wait_for_selector(IDLE)
    # One more space makes every prompt new, so no answer comes from a recording.
    page.fill("[name=system]", SYSTEM + " ")
    page.get_by_role("button", name="Run the model here").click()
    page.wait_for_selector("[data-model-state=running]")
    page.wait_for_selector(IDLE)
    return page


def until_idle(page):
    page.wait_for_function("calls.length > 0", polling=500)
    page.wait_for_selector(IDLE)


def chat(browser, site, tuning):
    """Seconds from choosing the customer to the verdict, and the model's calls."""
    with tuned_context(browser, tuning) as context:
        page = agent_page(context, site)
        assert page.evaluate("calls") == []
        began = time.perf_counter()
        page.select_option("#agent-customer", CUSTOMER)
        until_idle(page)
        seconds = time.perf_counter() - began
        assert page.locator("[data-chat=done] [data-served]").count() == 1
        return seconds, page.evaluate("calls")


def wllama_chat(browser, site, calls):
    """It gets the same prompts, keeps its own cache between them, and has no page to draw."""
    with tuned_context(browser) as context:
        page = context.new_page()
        page.goto(site.baselines)
        assert page.evaluate(WLLAMA, os.cpu_count()) == os.cpu_count()
        began = time.perf_counter()
        script = f"(prompt) => complete(prompt, {MOST_WRITTEN}, true)"
        answers = [page.evaluate(script, call["prompt"]) for call in calls]
        return time.perf_counter() - began, answers


def speed(browser, site, rounds):
    assert len(customers()[CUSTOMER].says) == 5
    ours, plain = [], []
    for _ in range(rounds):
        seconds, plain_calls = chat(browser, site, PLAIN)
        plain.append(seconds)
        seconds, calls = chat(browser, site, None)
        ours.append(seconds)
        assert [call["text"] for call in calls] == [call["text"] for call in plain_calls]
    read = sum(call["tokens"] - call["reused"] for call in calls)
    passes, tokens = (sum(call["steps"] for call in each) for each in (calls, plain_calls))
    print(f"{len(calls)} calls read {read} tokens, and wrote {tokens} in {passes} passes.")
    ratio = median(a / b for a, b in zip(ours, plain, strict=True))
    detail = f"{median(ours):.1f} s against {median(plain):.1f}"
    busy, reading = (sum(call[name] for call in calls) for name in ("busy", "seconds"))
    detail += f"; in the last, the model took {busy:.1f}, and {reading:.1f} of that to read"
    report("A five-turn chat / one worker, a token at a time", ratio, 0.6, detail)

    seconds, answers = wllama_chat(browser, site, calls)
    pairs = list(zip(calls, answers, strict=True))
    assert all(call["tokens"] == answer["usage"]["prompt_tokens"] for call, answer in pairs)
    same = sum(call["text"] == answer["choices"][0]["text"] for call, answer in pairs)
    detail = f"{median(ours):.1f} s against {seconds:.1f}; {same} of {len(calls)} replies the same"
    report("The same / wllama on every core", median(ours) / seconds, 0.5, detail)


def memory(browser, site):
    with tuned_context(browser) as context:
        download_beforehand(context, site)
        page = agent_page(context, site)
        page.select_option("#agent-customer", "parcel")
        until_idle(page)
        report("Tab memory in MB, /agent/ after a chat", renderer_megabytes(browser), 1400)
        page.select_option("#agent-example", "send_everything")
        page.wait_for_selector(IDLE)
        page.fill("[name=window]", str(MOST_READ))
        page.fill("[name=system]", SYSTEM + " 1" * 1750)
        page.evaluate("calls.length = 0")
        page.select_option("#agent-customer", "questions")
        highest = 0
        while not page.evaluate("calls.length"):
            page.wait_for_timeout(1000)
            highest = max(highest, renderer_megabytes(browser))
        tokens = page.evaluate("calls[0].tokens")
        assert tokens > 0.95 * MOST_READ
        report("The same at its highest, on the longest prompt", highest, 1400, f"{tokens} tokens")


def run(browser, site):
    speed(browser, site, ROUNDS)
    memory(browser, site)


if __name__ == "__main__":
    with model_site("window") as site, sync_playwright() as playwright:
        if sys.argv[1:] == ["memory"]:
            memory(launch_chromium(playwright), site)
        else:
            speed(launch_chromium(playwright), site, int(sys.argv[1]) if sys.argv[1:] else ROUNDS)
