"""No code is lost, and the page claims a pass only for the code that got it."""

import json
import random

from playwright.sync_api import expect

from browser.driver import Exercise
from browser.test_exercises import SOLUTION
from browser.test_progress import exported, import_progress
from support import SAMPLES


def progress_file(**window):
    data = {"format": "whatfits-progress", "version": 1, "lessons": {"window": window}}
    return {"name": "p.json", "mimeType": "application/json", "buffer": json.dumps(data).encode()}


def hand_in(page):
    page.locator("[data-hand-in]").click()
    page.locator("[name=student_name]").fill("A")
    with page.expect_download() as download:
        page.locator("[data-download]").click()
    return json.loads(download.value.path().read_text(encoding="utf-8"))["lessons"]["window"]


def test_random_sequences_of_actions_lose_no_version(page, site):
    rng, exercise, address = random.Random(13), Exercise(page), "embed/window/exercise/"
    page.goto(site + address)
    start_over = page.locator("[data-start-over]")
    written, passed = set(), []

    def check(n):
        code = f"{rng.choice([SOLUTION, 'pack = None'])}  # {n}"
        start_over.click()  # Typing over a draft is the editor's to undo.
        exercise.upgraded().editor.fill(code)
        page.locator("[data-check]").click()
        expect(page.locator("[data-exercise][data-idea]")).to_be_attached()
        passed.extend([code] * code.startswith(SOLUTION))
        written.add(code)

    def start_over_twice(n):
        start_over.click()
        exercise.upgraded().editor.press("x")
        start_over.click()

    def bring_in(n):
        with page.expect_file_chooser() as chooser:
            page.locator("[data-import]").click()
        chooser.value.set_files(progress_file(code=f"imported = {n}"))
        expect(exercise.upgraded().editor).to_have_text(f"imported = {n}")
        written.add(f"imported = {n}")

    def restore(n):
        if versions := exercise.versions():
            exercise.restore(rng.choice(versions))

    def change_language(n):
        page.goto(site + "zh/" * ("/zh/" not in page.url) + address)

    actions = [check] * 7 + [start_over_twice, restore] * 4 + [bring_in, change_language] * 2
    for n, action in enumerate(rng.sample(actions, len(actions))):
        action(n)
        assert written <= {exercise.code, *exercise.versions()}, action.__name__
    assert len(passed) > 1 and hand_in(page)["code"] == passed[-1]


def test_the_list_is_short_and_always_has_the_last_code_that_passed(page, site):
    page.goto(site + "embed/window/exercise/")
    versions = [
        {"code": f"c{n}", "state": "checked", "at": f"2026-02-{n:02}"} for n in range(1, 26)
    ]
    versions += [{"code": f"p{n}", "state": "passed", "at": f"2026-01-0{n}"} for n in (1, 2)]
    expect(import_progress(page, progress_file(versions=versions))).to_contain_text("Imported")
    exercise = Exercise(page).upgraded()
    for n in range(12):
        exercise.editor.fill(f"d{n}")
        exercise.button("Start over").click()
    drafts, checked = (f"d{n}" for n in range(11, 1, -1)), (f"c{n}" for n in range(25, 5, -1))
    assert exercise.versions() == [*drafts, *checked, "p2"]


def test_a_pass_is_claimed_reported_and_handed_in_with_the_code_that_got_it(page, site):
    page.goto(site + "embed/window/exercise/")
    exercise = Exercise(page)
    assert exercise.check(SOLUTION) == "passed"
    exercise.editor.press("x")
    expect(exercise.root.locator("[data-verdict]")).to_contain_text("changed the code since")
    exercise.button("Show a solution").click()
    exercise.button("Start over").click()
    expect(exercise.root.locator("[data-verdict]")).to_be_empty()
    expect(exercise.root).to_have_attribute("data-result", "untried")

    page.goto(site + "zh/report/")
    assert hand_in(page) == {"exercise": True, "code": SOLUTION}
    expect(page.locator("[data-submission-status]")).to_contain_text("已通过代码的练习：1 个")
    page.goto(site + "report/")
    page.get_by_label("Include my code").check()
    page.locator("[data-report-name]").fill(name := "A very long name " * 12)
    page.emulate_media(media="print")
    expect(page.locator("[data-code-of=window] pre")).to_have_text(SOLUTION)
    expect(page.locator("[data-report-on=window]")).to_contain_text("solution shown")
    printed = page.locator("[data-printed-name]")
    expect(printed).to_have_text(name, use_inner_text=True)
    assert printed.evaluate("e => e.scrollWidth <= e.clientWidth && e.offsetWidth < innerWidth")


def test_an_import_keeps_a_locked_in_prediction_and_all_else_from_both(page, site):
    page.goto(site + "lessons/")
    first = progress_file(answer="both", hints=2, code="mine")
    expect(import_progress(page, first)).to_contain_text("1 stage")
    expect(import_progress(page, SAMPLES / "progress-v2.json")).to_contain_text("stay as they were")
    work = exported(page)["lessons"]["window"]
    codes = [each["code"] for each in work.pop("versions")]
    assert sorted(codes) == ["checked = 2", "mine", "pass", "passed = 1"]
    marks = dict.fromkeys(("challenge", "exercise", "solution"), True)
    assert work == {"answer": "both", "hints": 2, "code": "draft = '三'", **marks}


def test_the_browser_is_asked_to_keep_the_work_and_the_page_warns_until_it_agrees(page, site):
    page.add_init_script("navigator.storage.persist = async () => true")
    page.route("**/*.bin", lambda route: route.abort())
    page.goto(site + "lessons/window/")
    expect(page.locator("[data-lasting]")).to_contain_text("seven days", use_inner_text=True)
    Exercise(page).button("Hint").click()
    expect(page.locator("[data-lasting]")).to_be_hidden()
