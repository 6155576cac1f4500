"""Embeds, inside a page from another site: localhost is not 127.0.0.1."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from browser.driver import Exercise, Figure, Widget
from whatfits.course.authoring.lessons import lesson_folders
from whatfits.course.chromium import find_chromium

SANDBOX = "allow-scripts allow-same-origin allow-downloads allow-popups"
SOLUTION = (lesson_folders()["window"] / "solution.py").read_text()


def iframe(address, sandbox=SANDBOX):
    return f'<iframe src="{address}" sandbox="{sandbox}" width="100%" height="700"></iframe>'


def heard(page, **wanted):
    find = "(wanted) => heard.findLast((m) => Object.entries(wanted).every(([k, v]) => m[k] === v))"
    return page.wait_for_function(find, arg=wanted).json_value()


def test_the_dialogs_snippet_has_the_scenario_and_the_locks(page, site, host):
    page.goto(site + "lessons/window/")
    Widget(page).live().window.fill("15")
    Widget(page).button("Embed").click()
    dialog = page.locator("[data-embedding]")
    expect(dialog.get_by_label("WINDOW", exact=True)).to_be_disabled()
    expect(dialog).to_contain_text("go with the widget alone", use_inner_text=True)
    assert "#scenario" not in dialog.locator("[data-snippet]").input_value()
    for option in ("The widget", "WINDOW", "Items and their text"):
        dialog.get_by_label(option, exact=True).check()
    snippet = dialog.locator("[data-snippet]").input_value()
    assert snippet.startswith("<iframe ")
    assert "<script" not in snippet

    widget = Widget(host(page, snippet)).live()
    assert widget.inside() == "spec goal obs"
    for locked in (widget.window, widget.slider, widget.field("spec", "content")):
        expect(locked).to_be_disabled()
    expect(widget.button("Import")).to_have_count(0)
    widget.field("spec", "required").uncheck()
    widget.field("spec", "priority").fill("0")
    expect(widget.row("spec")).to_have_attribute("data-status", "dropped")
    widget.button("Reset").click()
    expect(widget.row("spec")).to_have_attribute("data-status", "required")
    expect(widget.window).to_have_value("15")


def test_a_figure_embeds_alone_with_its_caption_and_can_be_locked(page, site, host):
    page.goto(site + "lessons/window/")
    Widget(page).live().button("Embed").click()
    dialog = page.locator("[data-embedding]")
    dialog.locator("[name=part][value=figure]").check()
    dialog.get_by_role("combobox").select_option("skipping/")
    snippet = dialog.locator("[data-snippet]").input_value()

    frame = host(page, snippet)
    figure = Figure(frame, "skipping").live()
    heard(page, type="state", state="live", stage="window")
    expect(frame.locator("[data-figure], [data-widget], [data-exercise]")).to_have_count(1)
    expect(figure.root.locator("figcaption")).to_contain_text("Does the log stay in?")
    assert figure.inside() == "spec goal obs"
    figure.window.fill("16")
    assert figure.inside() == "spec tools goal"

    locked = host(page, iframe(site + "embed/window/figure/edge/?lock=window"))
    expect(Figure(locked, "edge").live().slider).to_be_disabled()


def test_a_whole_stages_locks_hold_for_its_widget_and_leave_its_figures_alone(page, site, host):
    frame = host(page, iframe(site + "embed/window/?lock=window"))
    expect(Widget(frame).live().window).to_be_disabled()
    figure = Figure(frame, "edge").live()
    figure.window.fill("15")
    assert figure.inside() == "spec goal obs"


def test_two_embeds_from_one_dialog_keep_their_own_scenarios(widget, host):
    page, snippets = widget.page, []
    for _ in range(2):
        widget.button("Embed").click()
        expect(page.locator("[data-embedding]")).to_be_visible()
        snippets.append(page.locator("[data-snippet]").input_value())
        page.keyboard.press("Escape")

    def shown(snippet):  # On the site's own host name, where a private window allows storage.
        return Widget(host(page, snippet, "127.0.0.1")).live()

    first = shown(snippets[0])
    first.window.fill("15")
    expect(first.root).to_contain_text("Saved in this browser")
    expect(shown(snippets[1]).window).to_have_value("40")
    expect(shown(snippets[0]).window).to_have_value("15")


def test_a_stage_reports_to_its_parent_without_the_learners_text(page, site, host):
    events = (
        "<script>fired = []; addEventListener('whatfits:result', (e) => fired.push(e))</script>"
    )
    frame = host(
        page, f'{iframe(site + "embed/window/")}{events}<script src="{site}embed.js"></script>'
    )
    Widget(frame).live()
    expect(frame.get_by_role("navigation")).to_have_count(0)
    assert heard(page, type="progress")["exercise"] is False

    exercise = Exercise(frame)
    assert exercise.check("def pack(items, window): raise ValueError('my secret')") == "error"
    assert exercise.check(SOLUTION + "# my secret") == "passed"
    assert heard(page, type="progress", exercise=True) == {
        **{"source": "whatfits", "version": 1, "stage": "window", "type": "progress"},
        **{"predicted": False, "challenge": False, "exercise": True},
    }
    heard(page, type="result", passed=True)
    assert [each["passed"] for each in page.evaluate("fired.map((e) => e.detail)")] == [False, True]
    assert "secret" not in json.dumps(page.evaluate("heard"))

    page.set_viewport_size({"width": 500, "height": 700})
    fits = (
        "document.querySelector('iframe').clientHeight === heard.findLast((m) => m.subject).height"
    )
    page.wait_for_function(f"{fits} && document.querySelector('iframe').clientHeight > 2000")
    assert heard(page, subject="lti.frameResize")["height"] == heard(page, type="height")["height"]


def test_only_the_embeds_in_view_start_python(page, site, host):
    slugs = ["window", "tokens", "required", "priority", "cache"]
    gap = '<div style="height:900px"></div>'
    host(page, gap.join(iframe(f"{site}embed/{slug}/widget/") for slug in slugs))
    widgets = [Widget(page.frame_locator("iframe").nth(n)) for n in range(5)]
    widgets[0].live()
    page.locator("iframe").last.scroll_into_view_if_needed()
    widgets[4].live()
    for slug, widget in zip(slugs[1:4], widgets[1:4], strict=True):
        heard(page, type="height", stage=slug)
        expect(widget.root).to_have_attribute("data-state", "static")


def test_an_exercise_works_with_storage_blocked(playwright, site, host, tmp_path):
    (tmp_path / "Default").mkdir()
    preferences = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(preferences))
    launch = playwright.chromium.launch_persistent_context
    with launch(tmp_path, executable_path=find_chromium(playwright)) as context:
        frame = host(context.new_page(), iframe(site + "embed/window/exercise/"))
        assert Exercise(frame).check(SOLUTION) == "passed"
        expect(frame.locator("[data-save-status=blocked]").first).to_contain_text("not saved")


class CarelessHost(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        is_familiar = str(path).endswith((".html", ".js", ".css"))
        return super().guess_type(path) if is_familiar else "text/html"

    def end_headers(self):
        self.send_header("X-Content-Type-Options", "nosniff")
        super().end_headers()

    def log_message(self, *_):
        pass


def test_a_host_may_send_the_wrong_types(page, built, host):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(CarelessHost, directory=built)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/embed/playground/"
        widget = Widget(host(page, iframe(address))).live()
        widget.window.fill("15")
        assert widget.inside() == "spec goal obs"
        server.shutdown()


@pytest.mark.parametrize("sandbox", ["allow-popups", "allow-scripts allow-popups"])
def test_a_frame_that_cannot_work_says_why_and_links_out(page, site, host, sandbox):
    notice = host(page, iframe(site + "embed/window/", sandbox)).locator("[data-no-script]")
    expect(notice).to_be_visible()
    expect(notice).to_contain_text("allow-same-origin")
    with page.context.expect_page() as opened:
        notice.get_by_role("link").click()
    expect(opened.value).to_have_url(site + "lessons/window/")
