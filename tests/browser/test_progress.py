import json

import pytest
from playwright.sync_api import expect

from browser.driver import Exercise, Figure, Widget
from browser.test_exercises import SOLUTION
from support import SAMPLES
from whatfits.lab.progress import load_progress

SAMPLE = SAMPLES / "progress-v1.json"


def import_progress(page, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import progress").click()
    chooser.value.set_files(file)
    return page.locator("[data-import-status]")


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export progress").click()
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def test_a_whole_stage_is_remembered(page, site):
    page.goto(site + "lessons/window/")
    widget = Widget(page).live()
    expect(page.locator("[data-explanation]")).to_be_hidden()
    page.get_by_label("It stays the same").check()
    page.get_by_role("button", name="Lock in my answer").click()
    expect(page.locator("[data-explanation]")).to_contain_text("Not this time", use_inner_text=True)
    expect(Figure(page, "predict").root).to_be_visible()

    page.get_by_role("button", name="Set up the challenge").click()
    widget.window.fill("40")
    expect(widget.root.locator("[data-goals]")).to_contain_text("undo your change to WINDOW")
    widget.button("Undo").click()
    widget.settled().page.reload()
    widget.live().field("spec", "content").fill("answer in JSON")
    expect(widget.root.locator("[data-goals]")).to_contain_text("Challenge solved")
    assert Exercise(page).check(SOLUTION) == "passed"

    page.reload()
    assert Exercise(page).code == SOLUTION
    expect(page.get_by_label("It stays the same")).to_be_checked()
    page.get_by_role("link", name="Lessons").click()
    expect(page.locator("li[data-done]")).to_contain_text("The context window is a budget")


def test_two_tabs_follow_each_other_and_undo_nothing(page, site):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(site + "lessons/window/")
    Exercise(page).upgraded().editor.fill("first = 1")
    Exercise(other).button("Hint").click()
    expect(Exercise(other).upgraded().editor).to_have_text("first = 1")
    other.goto(site + "lessons/tokens/")
    Exercise(other).upgraded().editor.fill("second = 2")
    page.reload()
    assert exported(page)["lessons"] == {
        "window": {"code": "first = 1", "hints": 1},
        "tokens": {"code": "second = 2"},
    }


def test_work_outlasts_an_updated_lesson(page, site):
    page.goto(site + "lessons/window/")
    Exercise(page).upgraded().editor.fill("mine = 1")
    page.get_by_label("It stays the same").check()
    page.get_by_role("button", name="Lock in my answer").click()

    def updated(route):
        html = route.fetch().text().replace("still fits.", "has room.")
        route.fulfill(body=html.replace('value="same"', 'value="all"'), content_type="text/html")

    page.route("**/lessons/window/", updated)
    page.reload()
    assert Exercise(page).code == "mine = 1"
    expect(page.locator("[data-prediction]")).to_have_attribute("data-result", "untried")
    Exercise(page).button("Start over").click()
    assert "has room." in Exercise(page).code


def test_a_file_is_imported_whole_and_its_code_is_not_run(page, site):
    page.goto(site + "lessons/window/")
    exercise = Exercise(page).upgraded()
    bad = {"name": "p.json", "mimeType": "application/json", "buffer": SAMPLE.read_bytes()[:70]}
    expect(import_progress(page, bad)).to_contain_text("cut off")
    expect(import_progress(page, SAMPLE)).to_contain_text("2 stages")
    assert exported(page)["lessons"] == load_progress(SAMPLE.read_bytes()).lessons
    assert exercise.versions() == ["pass"]
    assert exercise.code.endswith("# 从文件")
    expect(exercise.root).to_have_attribute("data-result", "untried")
    exercise.figure.live().is_drawn_by("unchecked")


def test_recall_results_are_exported_and_an_import_adds_to_them(page, site):
    page.goto(site + "review/")
    page.locator("[data-quiz='tokens.1'] button:not(.is-right)").first.click()
    page.goto(site + "lessons/")
    assert exported(page)["recall"] == {"tokens.1": "wrong"}
    expect(import_progress(page, SAMPLES / "progress-v3.json")).to_contain_text("4 stages")
    missed = dict.fromkeys(["tokens.1", "window.0", "cache.broken"], "wrong")
    assert exported(page)["recall"] == missed
    page.goto(site + "review/")
    expect(page.locator("[data-quiz='window.0'] [data-missed]")).to_be_visible()


def test_scenarios_and_the_agent_move_to_another_browser_and_replace_nothing(page, site, tmp_path):
    page.goto(site + "lessons/window/")
    Widget(page).live().window.fill("21")
    Widget(page).settled()
    expect(import_progress(page, SAMPLES / "progress-v4.json")).to_contain_text("your agent")
    page.goto(site + "agent/")
    page.locator("[name=system]").evaluate(
        "field => { field.value = 'Be kind.'; field.dispatchEvent(new Event('input')) }"
    )
    page.goto(site + "lessons/")
    (file := tmp_path / "progress.json").write_text(json.dumps(exported(page)))

    page.evaluate("localStorage.clear()")
    page.goto(site + "lessons/window/")
    widget = Widget(page).live()
    widget.window.fill("22")
    for _ in range(2):
        widget.settled().page.locator("[data-import-status]").evaluate("it => it.textContent = ''")
        expect(import_progress(page, file)).to_contain_text("Your scenarios")
    expect(widget.root.locator("[data-scenario]")).to_have_count(1)
    expect(widget.window).to_have_value("22")
    widget.open_saved()
    expect(widget.window).to_have_value("21")
    page.goto(site + "playground/")
    Widget(page).live().open_saved("Mine")
    expect(Widget(page).window).to_have_value("33")
    page.goto(site + "agent/")
    versions = page.locator("[data-version]")
    expect(versions).to_contain_text(["Be kind.", "Be brief."])
    expect(page.locator("[name=system]")).not_to_have_value("Be kind.")
    versions.first.locator("button").dispatch_event("click")
    expect(page.locator("[name=system]")).to_have_value("Be kind.")


def open_with_storage(page, site, sample, **more):
    page.goto(site + "lessons/")
    entries = json.loads((SAMPLES / sample).read_text(encoding="utf-8")) | more
    page.evaluate("entries => Object.assign(localStorage, entries)", entries)
    page.goto(site + "lessons/window/")
    return Widget(page).live()


def test_storage_of_version_1_is_read(page, site):
    other = {"whatfits:/some/course/:progress.1:window:other_code": '"other = 2"'}
    expect(open_with_storage(page, site, "storage-v1.json", **other).window).to_have_value("21")
    page.reload()
    versions = [{"code": "other = 2", "state": "draft", "at": ""}]
    work = {"code": "kept = 1", "exercise": True, "versions": versions}
    assert exported(page)["lessons"] == {"window": work}


def test_stored_versions_scenarios_and_waiting_edits_are_read(page, site):
    widget = open_with_storage(page, site, "storage-v1-lists.json")
    expect(widget.window).to_have_value("21")
    expect(widget.setting("reserve")).to_have_value("4")
    assert Exercise(page).versions() == ["passed = 1"]
    widget.open_saved("Mine")
    expect(widget.window).to_have_value("33")


@pytest.mark.parametrize(
    ("script", "says"),
    [
        ("Object.defineProperty(window, 'localStorage', { get() { throw Error() } })", "blocks"),
        (
            "Storage.prototype.setItem = () => { throw new DOMException(0, 'QuotaExceededError') }",
            "full",
        ),
    ],
    ids=["blocked", "full"],
)
def test_without_storage_a_stage_works_and_says_so(page, site, script, says):
    page.add_init_script(script)
    page.goto(site + "lessons/window/")
    exercise = Exercise(page)
    assert exercise.check(SOLUTION) == "passed"
    expect(exercise.root.locator("[data-progress-status]")).to_contain_text(says)
    work = exported(page)["lessons"]["window"]
    assert (work["code"], work["exercise"], work["versions"][0]["state"]) == (
        SOLUTION,
        True,
        "passed",
    )
    alert = expect(page.locator("[data-storage-full]"))
    alert.to_be_in_viewport(ratio=1) if says == "full" else alert.to_be_hidden()
