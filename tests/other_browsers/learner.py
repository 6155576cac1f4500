"""A learner's hands and eyes, in any of the browsers."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from tests.benchmarks.slowing import family

from whatfits.course.authoring.lessons import lesson_folders

IDLE = "[data-widget][data-state=live]:not([data-busy])"
# As an event, since typing code key by key would set off the editor's own indenting.
PASTE = """const data = new DataTransfer();
data.setData("text/plain", arguments[1]);
const event = new Event("paste", { bubbles: true, cancelable: true });
arguments[0].dispatchEvent(Object.assign(event, { clipboardData: data }));"""
ROWS_GLIDE = "return document.getAnimations().some((each) => each.constructor === Animation)"
# A driver's click on an option sends no `input` event, which a person's does.
CHOOSE = """const [menu, index] = arguments;
menu.selectedIndex = index;
for (const name of ["input", "change"]) menu.dispatchEvent(new Event(name, { bubbles: true }));"""
# WebDriver can give files only to a field that is in the page, and cannot answer a dialog.
SHOW_PICKER = "HTMLInputElement.prototype.click = function () { document.body.append(this); };"
NOTE_DOWNLOADS = """const address = URL.createObjectURL;
URL.createObjectURL = (blob) => (blob.text().then((text) => (window.saved = text)), address(blob));
HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; };"""


class Learner:
    def __init__(self, driver, site, downloads, screenshots=None):
        self.driver, self.site, self.downloads = driver, site, downloads
        self.screenshots, self.count = screenshots, 0
        self.passed = []

    def until(self, condition, about, seconds=90):
        # With no GPU, WebKit's painting takes most of two cores, and Python gets what is left.
        wait = WebDriverWait(self.driver, seconds, poll_frequency=0.1)
        return wait.until(lambda _: condition(), about)

    def see(self, selector, seconds=90):
        return self.until(
            lambda: self.driver.find_element("css selector", selector), selector, seconds
        )

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def look(self, name, selector=None):
        """The page must be no wider than the screen."""
        if selector:
            self.reach(selector)
        self.screenshot(name)
        script = "const e = document.documentElement; return e.scrollWidth - e.clientWidth"
        assert self.driver.execute_script(script) <= 0, f"{name} scrolls sideways"

    def screenshot(self, name):
        if self.screenshots:
            # WebKit would otherwise give the frame from before the last scroll.
            script = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
            self.driver.execute_async_script(script)
            self.count += 1
            self.screenshots.mkdir(parents=True, exist_ok=True)
            self.driver.save_screenshot(self.screenshots / f"{self.count:03}-{name}.png")

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(self.site + address)
        self.see_python_start()

    def see_python_start(self):
        if self.see(f"{IDLE}, [data-state=failed]").get_attribute("data-state") == "failed":
            raise RuntimeError(self.see("[data-runtime-status]").text)

    def follow(self, address, within="main"):
        """Goes there by a link that the page shows."""
        script = """const [within, address] = arguments;
        return [...document.querySelectorAll(`${within} a`)]
          .findLast((link) => link.href === address && link.offsetParent && !link.target);"""
        link = self.driver.execute_script(script, within, self.site + address)
        assert link, f"{self.driver.current_url} has no link to {address}"
        self.click(link)
        script = "return document.readyState === 'complete' && location.href"
        self.until(lambda: self.driver.execute_script(script) == self.site + address, address)

    def reach(self, target):
        self.until(lambda: not self.driver.execute_script(ROWS_GLIDE), "the rows are still")
        element = self.see(target) if isinstance(target, str) else target
        script = "arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })"
        self.driver.execute_script(script, element)
        return element

    def click(self, selector):
        self.reach(selector).click()

    def select_all(self, selector):
        (field := self.reach(selector)).click()
        field.send_keys(Keys.CONTROL, "a")
        return field

    def type(self, selector, text):
        self.select_all(selector).send_keys(text.replace("\n", Keys.ENTER))

    def check(self, code):
        self.reach("[data-editor]")
        self.driver.execute_script(PASTE, self.select_all(".cm-content"), code)
        button = self.reach("[data-check]")
        self.driver.execute_script("arguments[0].focus()", button)
        # An emulated GPU paints long after a scroll, and would use up the Check's time limit.
        WebDriverWait(self.driver, 90).until(lambda _: share_of_a_core("llvmpipe") < 0.05)
        button.send_keys(Keys.ENTER)

    def choose(self, menu, index):
        self.driver.execute_script(CHOOSE, menu, index)

    def choose_files(self, button, files):
        self.driver.execute_script(SHOW_PICKER)
        self.click(button)
        self.see("body > [type=file]").send_keys("\n".join(map(str, files)))

    def see_the_model_run(self):
        ended = self.see("[data-model-state=running], [data-model-state=failed]", seconds=300)
        assert ended.get_attribute("data-model-state") == "running", ended.text

    def download(self, selector, name):
        file = self.downloads / name
        if not isinstance(self.driver, webdriver.WebKitGTK):
            self.click(selector)
        # WebKitGTK asks where to save in a dialog, so this takes what the page hands to it.
        elif address := self.see(selector).get_property("href"):
            with urlopen(address) as response:
                file.write_bytes(response.read())
        else:
            self.driver.execute_script(NOTE_DOWNLOADS)
            self.click(selector)
            text = self.until(lambda: self.driver.execute_script("return window.saved"), name)
            saved_as = self.driver.execute_script("return window.savedAs")
            (self.downloads / saved_as).write_text(text, encoding="utf-8")
        self.until(lambda: file.exists() and file.stat().st_size, name)
        return file


def solution(slug):
    return (lesson_folders()[slug] / "solution.py").read_text(encoding="utf-8")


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
