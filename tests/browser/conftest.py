import re

import pytest
from playwright.sync_api import expect, sync_playwright

from browser.driver import Widget
from support import built_in_site
from whatfits.course.chromium import launch_chromium
from whatfits.course.site.output import write_site
from whatfits.course.site.serve import serving

TIMEOUT_MS = 60_000  # Only a failure waits this long, and a busy machine needs more than the usual.
expect.set_options(timeout=TIMEOUT_MS)
LISTEN = "<script>heard = []; addEventListener('message', (e) => heard.push(e.data))</script>"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    write_site(built_in_site(), folder := tmp_path_factory.mktemp("host") / "some" / "course")
    return folder


@pytest.fixture(scope="session")
def site(built):
    """Every browser test runs under a sub-path, as on a project's GitHub Pages."""
    with serving(built.parents[1]) as address:
        yield address + "some/course/"


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    """Without the address bar's popups, which take seconds of a core in every new context."""
    # Chromium reads only the last such flag, so ours has to repeat Playwright's.
    with launch_chromium(playwright) as plain:
        command = plain.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    flag = re.findall(r"--disable-features=[\w,]+", command)[-1]
    return launch_chromium(playwright, [f"{flag},WebUIOmniboxPopup,WebUIOmniboxAimPopup"])


@pytest.fixture
def new_page(browser):
    """Opens pages that share nothing, and fails the test on an uncaught error in any."""
    contexts, errors = [], []

    def open_page(**options):
        # With no GPU, every frame of a gliding block costs processor time.
        contexts.append(browser.new_context(**{"reduced_motion": "reduce"} | options))
        contexts[-1].set_default_timeout(TIMEOUT_MS)
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def widget(page, site):
    page.goto(site + "playground/")
    return Widget(page).live()


@pytest.fixture
def host():
    """Opens some HTML as an instructor's page."""
    pages = {}
    with serving(pages.get) as address:

        def open_in(page, html, name="localhost"):
            pages["index.html"] = f"<!doctype html>{LISTEN}<body>{html}".encode()
            page.goto(address.replace("127.0.0.1", name))
            return page.frame_locator("iframe").first

        yield open_in
