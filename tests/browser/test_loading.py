import gzip
import re

import pytest
from playwright.sync_api import expect

from browser.driver import Widget, hold
from support import ROOT

WASM, SNAPSHOT = "**/pyodide-asm-wasm-*", "**/python-memory-*"


@pytest.mark.parametrize("address", ["", "playground/", "lessons/window/"])
def test_the_page_arrives_drawn_and_python_agrees(new_page, site, address):
    static, live = new_page(java_script_enabled=False), new_page()
    for page in (static, live):
        page.goto(site + address)
    expect(Widget(static).root).to_have_attribute("data-state", "static")
    expect(Widget(static).row("rag")).to_contain_text("needs 26, only 21 left")
    Widget(live).live()
    # A redraw leaves no white space between the rows that it can move.
    first, second = (re.sub(r">\s+<", "><", Widget(p).drawing.inner_html()) for p in (static, live))
    assert first == second


def test_nothing_leaves_the_origin_and_editing_asks_for_nothing(page, site):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(site + "playground/")
    widget = Widget(page).live()
    assert [url for url in asked if not url.startswith((site, "blob:", "data:"))] == []
    assert any("pyodide" in url for url in asked)
    asked.clear()
    widget.window.fill("15")
    widget.field("goal", "content").fill("a secret")
    for tab in ("Every window size", "As messages", "As Python"):
        widget.root.get_by_role("tab", name=tab).click()
    widget.button("A refund question").click()
    widget.button("Share").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert asked == []


def test_a_first_visit_is_within_its_size_and_tells_nothing_of_the_builder(page, site, built):
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix(site)))
    page.goto(site + "lessons/window/index.html")
    Widget(page).live()
    files = [built / name for name in asked if not name.startswith(("blob:", "data:"))]
    assert 5e6 < sum(file.stat().st_size for file in files) <= 7.1e6
    for file in built.glob("assets/python-*"):
        assert bytes(ROOT) + b"/py" not in gzip.decompress(file.read_bytes())


def test_edits_made_while_python_loads_are_applied(page, site):
    release = hold(page, WASM)
    page.goto(site)
    widget = Widget(page)
    expect(widget.root).to_have_attribute("data-state", "loading")
    expect(page.get_by_role("progressbar")).to_be_visible()
    widget.window.fill("15")
    widget.button("Add item").click()
    widget.field("spec", "content").fill("Answer in JSON.")
    release()
    assert widget.live().inside() == "spec tools goal obs item"
    expect(widget.window).to_have_value("15")
    expect(widget.field("spec", "content")).to_be_focused()


def test_an_edit_made_before_the_script_arrives_is_applied(page, site):
    release = hold(page, "**/page-js-*")
    page.goto(site, wait_until="commit")
    Widget(page).window.fill("15")
    release()
    assert Widget(page).live().inside() == "spec goal obs"


def garble(route):
    route.fulfill(body=route.fetch().body()[::-1])


@pytest.mark.parametrize(
    ("file", "fault", "says"),
    [
        (WASM, lambda route: route.abort(), "could not be downloaded"),
        (WASM, lambda route: route.fulfill(status=503), "answered 503"),
        (WASM, lambda route: route.fulfill(body=route.fetch().body()[:9999]), "incomplete"),
        (WASM, garble, "stopped with"),
        (SNAPSHOT, garble, "python.memory arrived damaged"),
    ],
    ids=["offline", "refused", "cut off", "garbled", "garbled snapshot"],
)
def test_a_failure_says_why_and_a_retry_keeps_the_edits(page, site, file, fault, says):
    page.route(file, fault)
    page.goto(site)
    widget = Widget(page)
    expect(widget.root).to_have_attribute("data-state", "failed")
    expect(widget.root).to_contain_text(says)
    widget.window.fill("15")
    page.unroute(file)
    widget.button("Retry").click()
    assert widget.live().inside() == "spec goal obs"


@pytest.mark.parametrize(
    ("file", "answer"),
    [
        (WASM, {"status": 404}),
        (WASM, {"body": "<h1>Home</h1>", "content_type": "text/html"}),
        ("**/editor-js-*", {"status": 403}),
    ],
    ids=["not found", "the home page instead", "a script"],
)
def test_a_page_whose_files_are_gone_says_to_reload(page, site, file, answer):
    page.route(file, lambda route: route.fulfill(**answer))
    page.goto(site + "lessons/window/")
    page.locator("[data-exercise]").scroll_into_view_if_needed()
    alert = page.locator("[data-outdated]")
    expect(alert).to_be_in_viewport(ratio=1)
    page.unroute(file)
    with page.expect_event("load"):
        alert.get_by_role("button", name="Reload").click()
    expect(alert).to_be_hidden()


def test_a_page_whose_script_cannot_start_says_so(page, site):
    page.route("**/page-js-*", lambda route: route.fulfill(status=404))
    page.goto(site + "lessons/")
    expect(page.get_by_role("alert")).to_contain_text("script has not started")
    page.unroute("**/page-js-*")
    page.reload()
    expect(page.locator("[data-no-script]")).to_have_count(0)


def test_after_a_crash_a_retry_carries_on_with_the_same_rows(widget):
    for _ in range(2):
        widget.button("Add item").click()
    widget.row("item").locator("summary").click()
    widget.row("item").get_by_role("button", name="Delete").click()
    widget.settled().page.workers[0].evaluate("setTimeout(() => { throw new Error('boom') })")
    expect(widget.root).to_contain_text(re.compile("not running.*boom"))
    widget.field("item2", "content").fill("typed after the crash")
    widget.button("Retry").click()
    expect(widget.live().listing).to_contain_text("typed after the crash")
    expect(widget.field("item2", "content")).to_have_value("typed after the crash")
    expect(widget.row("item")).to_have_count(0)


def test_a_host_that_sends_wrong_types_still_works(page, site):
    page.route("**/*.bin", lambda r: r.fulfill(body=r.fetch().body(), content_type="text/plain"))
    page.goto(site)
    assert Widget(page).live().inside() == "spec tools goal obs"
