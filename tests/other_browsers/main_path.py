"""What a learner does, by the page's documented attributes."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from tests.benchmarks.slowing import family

from whatfits.course.authoring.lessons import lesson_folders
from whatfits.course.grading.browser import grading_page
from whatfits.course.site.serve import serving

IDLE = "[data-widget][data-state=live]:not([data-busy])"
# As an event, since typing code key by key would set off the editor's own indenting.
PASTE = """const data = new DataTransfer();
data.setData("text/plain", arguments[1]);
const event = new Event("paste", { bubbles: true, cancelable: true });
arguments[0].dispatchEvent(Object.assign(event, { clipboardData: data }));"""


class Learner:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site
        driver.set_window_size(1440, 1000)

    def see(self, selector):
        # With no GPU, WebKit's painting takes most of two cores, and Python gets what is left.
        wait = WebDriverWait(self.driver, 90, poll_frequency=0.1)
        return wait.until(lambda driver: driver.find_element("css selector", selector), selector)

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(self.site + address)
        if self.see(f"{IDLE}, [data-state=failed]").get_attribute("data-state") == "failed":
            raise RuntimeError(self.see("[data-runtime-status]").text)

    def reach(self, selector):
        element = self.see(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
        return element

    def click(self, selector):
        self.reach(selector).click()

    def select_all(self, selector):
        (field := self.reach(selector)).click()
        field.send_keys(Keys.CONTROL, "a")
        return field

    def type(self, selector, text):
        self.select_all(selector).send_keys(text)

    def check(self, code):
        self.reach("[data-editor]")
        self.driver.execute_script(PASTE, self.select_all(".cm-content"), code)
        button = self.reach("[data-check]")
        self.driver.execute_script("arguments[0].focus()", button)
        # An emulated GPU paints long after a scroll, and would use up the Check's time limit.
        WebDriverWait(self.driver, 90).until(lambda _: share_of_a_core("llvmpipe") < 0.05)
        button.send_keys(Keys.ENTER)


def solution(slug):
    return (lesson_folders()[slug] / "solution.py").read_text(encoding="utf-8")


def edit(learner):
    learner.open("lessons/window/")
    learner.type("[data-figure=edge] [type=number]", "15")
    learner.see("[data-figure=edge] [data-figure-key=obs][data-figure-status=kept]")
    learner.type("[name=window]", "15")
    learner.see(f"{IDLE} [data-key=tools][data-status=dropped]")
    learner.type("[data-key=spec] [name=content]", "Answer in JSON.")
    learner.see(f"{IDLE} [data-key=tools][data-status=kept]")


def share(learner):
    learner.open("playground/")
    learner.type("[name=window]", "23")
    learner.click("[data-menu] summary")
    learner.click("[data-action=share]")
    link = learner.see("dialog[open] [data-share-link]").get_property("value")
    learner.driver.execute_script("localStorage.clear()")
    learner.open(link.removeprefix(learner.site))
    assert learner.see("[name=window]").get_property("value") == "23"


def exercise_and_stop(learner):
    learner.open("lessons/window/")
    learner.check("def pack(items, window): return [key for key, _ in items]")
    learner.see("[data-exercise][data-idea=over]")
    learner.check("while True: pass")
    learner.see("[data-exercise][data-result=running]")
    learner.click("[data-stop]")
    learner.see("[data-exercise][data-idea=stop-pressed]")
    learner.check(solution("window"))
    learner.see("[data-exercise][data-result=passed]")
    learner.see("[data-figure=exercise] [data-drawn-by=yours]")


def code_calls_the_page(learner):
    code = "def main(n): return [double(double(n)), double(1)]"
    script = """const [code, done] = arguments;
    const double = ([n]) => new Promise((resolve) => setTimeout(() => resolve(2 * n)));
    grader.runner.run(code, "main", [5], { double }).then(done, (error) => done(String(error)));"""
    with grading_page() as address:
        learner.driver.get(address)
        outcome = learner.driver.execute_async_script(script, code)
    assert outcome == {"value": "[20, 2]"}, outcome


def real_tokenizer(learner):
    learner.open("playground/")
    learner.click("[data-action=tab][value=counters]")
    assert int(learner.see("tfoot [data-counter=o200k_base] span").get_property("textContent")) > 0


def replay_and_capstone(learner):
    learner.open("zh/lessons/capstone/")
    learner.click("[data-widget] [data-action=task][value='4']")
    learner.see("[data-lost=CL-90412]")
    learner.check(solution("capstone"))
    idea = learner.see("[data-exercise][data-idea]").get_attribute("data-idea")
    assert idea == "passed", idea


def transcript(learner):
    learner.open("transcript/")
    learner.click("[data-action=sample]")
    learner.type(f"{IDLE} [name=window]", "1")
    learner.see("[data-overflow]")


def embed(learner):
    learner.open("lessons/priority/")
    learner.click("[data-menu] summary")
    learner.click("[data-action=embed]")
    snippet = learner.see("dialog[open] [data-snippet]").get_property("value")
    listen = "addEventListener('whatfits:state', (e) => document.body.className = e.detail.state)"
    html = f'<body>{snippet}<script>{listen}</script><script src="{learner.site}embed.js"></script>'
    with serving({"index.html": html.encode()}.get) as host:
        learner.driver.get(host.replace("127.0.0.1", "localhost"))
        learner.see("body.live")
        learner.driver.switch_to.frame(learner.see("iframe"))
        top = learner.see("[name=window]").rect["y"]
        # WebKit does not let a frame from another origin scroll the page that holds it.
        learner.driver.switch_to.default_content()
        learner.driver.execute_script("scrollTo(0, arguments[0] - innerHeight / 2)", top)
        learner.driver.switch_to.frame(learner.see("iframe"))
        learner.type("[name=window]", "31")
        learner.see("[data-overflow]")
        learner.driver.switch_to.default_content()


def save_for_offline(learner):
    learner.driver.get(learner.site + "glossary/")
    learner.click("[data-save]")
    learner.see("[data-offline=saved]")
    learner.open("lessons/tokens/")
    assert learner.driver.execute_script("return Boolean(navigator.serviceWorker.controller)")


def share_of_a_core(threads="(Dedicated|DOM |WebCore: )Worker"):
    """Over half a second, for the browser's threads of those names. Only Linux tells it."""

    def ticks():
        found = {}
        for file in (
            f for each in family(os.getpid()) for f in Path(f"/proc/{each}").glob("task/*/stat")
        ):
            with suppress(OSError):
                name, _, fields = file.read_text().rpartition(")")
                if re.search(threads, name):
                    found[file] = sum(map(int, fields.split()[11:13]))
        return found

    before = ticks()
    time.sleep(0.5)
    used = sum(now - before.get(thread, now) for thread, now in ticks().items())
    return used / os.sysconf("SC_CLK_TCK") / 0.5


def stop_ends_a_long_call_into_c(learner):
    learner.open("lessons/window/")
    learner.check("pack = 1")
    learner.see("[data-exercise][data-idea=missing]")
    learner.check("sum(range(10**15))")
    wait = WebDriverWait(learner.driver, 30, poll_frequency=0.01)
    wait.until(lambda _: share_of_a_core() > 0.4, "the call keeps a core busy")
    learner.click("[data-stop]")
    learner.see("[data-exercise][data-idea=stop-pressed]")
    wait.until(lambda _: share_of_a_core() < 0.05, "the call ends")


def new_stages(learner):
    for slug in ("request", "retrieval", "skills", "memory", "trimming"):
        learner.open(f"lessons/{slug}/")
        learner.click("[data-start]")
        learner.see(f"{IDLE} [data-goals]")
        learner.check("import csv\n" * (slug == "memory") + solution(slug))
        idea = learner.see("[data-exercise][data-idea]").get_attribute("data-idea")
        assert idea == "passed", (slug, idea)


def model(learner):
    learner.open("lessons/window/")
    learner.see("[data-answer][data-source=recorded]")
    learner.click("[data-slot=model] [data-run-model]")
    ended = learner.see("[data-model-state=running], [data-model-state=failed]")
    assert ended.get_attribute("data-model-state") == "running", ended.text
    assert learner.see("[data-source=live]:not([data-busy]) [data-written]").text


def presenter_and_assignment(learner):
    learner.open("present/window/")
    learner.see("body").send_keys(*[Keys.ARROW_RIGHT] * 4, Keys.PAGE_DOWN)
    learner.see("[data-slide=reveal]:not([hidden]) [data-right]")
    learner.driver.get(learner.site + "assignment/#assignment=1/window,cache//")
    learner.see("[data-due-exercise=window][data-done]:not([hidden])")


STEPS = [
    *(edit, share, exercise_and_stop, stop_ends_a_long_call_into_c, real_tokenizer),
    *(code_calls_the_page, replay_and_capstone, new_stages, model, presenter_and_assignment),
    *(transcript, embed, save_for_offline),
]
