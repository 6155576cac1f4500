import json
import re

import pytest
from playwright.sync_api import expect

from browser.driver import Exercise, Widget
from whatfits.course.authoring.lessons import lesson_folders
from whatfits.course.authoring.scaffold import new_course
from whatfits.course.site.preview import Preview
from whatfits.course.site.publish import site_files
from whatfits.course.site.serve import serving


@pytest.fixture
def course(tmp_path):
    new_course(tmp_path)
    return tmp_path


def retitle(course, title):
    file = course / "lessons/01-example/en.md"
    file.write_text(
        re.sub(r"title = .*", f"title = {json.dumps(title)}", file.read_text(), count=1)
    )


def save(page):
    page.get_by_role("button", name="Save for offline").click()
    return page.locator("[data-offline]")


def cache_count(page):
    return page.evaluate("caches.keys().then((names) => names.length)")


def test_the_whole_course_works_with_the_server_stopped(page, built):
    with serving(built.parent) as address:
        site = f"{address}{built.name}/"
        page.goto(site + "glossary/")
        assert (
            page.evaluate("navigator.serviceWorker.getRegistrations().then((all) => all.length)")
            == 0
        )
        panel = save(page)
        expect(panel).to_have_attribute("data-offline", "saved")
        assert panel.locator("progress").evaluate("bar => bar.value") > 0.5
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")

    for slug in lesson_folders():
        for language in ("", "zh/"):
            fetched = f"fetch('{site}{language}lessons/{slug}/').then((page) => page.text())"
            assert f'data-lesson="{slug}"' in page.evaluate(fetched)
    page.goto(site + "lessons/tokens")
    widget = Widget(page).live()
    widget.setting("counter").select_option("cl100k_base")
    expect(widget.settled().setting("counter")).to_have_value("cl100k_base")
    expect(widget.notice).to_have_count(0)
    assert (
        Exercise(page).check((lesson_folders()["tokens"] / "solution.py").read_text()) == "passed"
    )

    page.get_by_role("button", name="Remove the copy").click()
    expect(page.locator("[data-offline]")).to_have_attribute("data-offline", "unsaved")
    assert cache_count(page) == 0


def test_a_new_release_replaces_the_old_one_whole_or_not_at_all(page, course):
    files = site_files(course)
    heading, panel = page.get_by_role("heading", level=1), page.locator("[data-offline]")
    with serving(files.get) as site:
        page.goto(site + "lessons/example/")
        Widget(page).live().window.fill("21")
        Exercise(page).upgraded().editor.fill("# my work")
        expect(save(page)).to_have_attribute("data-offline", "saved")

        retitle(course, "Second release")
        second, old_glossary = site_files(course), files["glossary/index.html"]
        files.update(second | {"glossary/index.html": old_glossary})  # The upload is under way.
        page.reload()
        expect(panel).to_contain_text("The copy that you had still works")
        page.reload()
        expect(heading).to_have_text("The loudest item wins")
        expect(panel).to_have_attribute("data-offline", "failed")
        assert cache_count(page) == 1

        files.update(second)
        page.reload()
        expect(panel).to_contain_text("A new release is saved")
    page.reload()
    expect(heading).to_have_text("Second release")
    expect(Widget(page).live().window).to_have_value("21")
    assert Exercise(page).code == "# my work"
    assert cache_count(page) == 1


def test_a_save_that_fails_says_so_and_can_be_tried_again(page, course):
    files = site_files(course)
    name = next(name for name in files if "o200k" in name)
    whole, files[name] = files[name], files[name][:1000]
    with serving(files.get) as site:
        page.goto(site + "glossary/")
        expect(save(page)).to_contain_text(f"{name} could not be downloaded")
        assert cache_count(page) == 0
        files[name] = whole
        expect(save(page)).to_have_attribute("data-offline", "saved")


def test_a_preview_shows_an_error_and_reloads_on_a_change(page, course):
    preview = Preview(course)
    with serving(preview.file) as site:
        page.goto(site + "lessons/example/")
        retitle(course, 17)
        preview.refresh()
        expect(page.get_by_role("alert")).to_contain_text("en.md:2: At title")
        retitle(course, "Mended")
        preview.refresh()
        expect(page.get_by_role("heading", level=1)).to_have_text("Mended")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_preview_that_was_saved_for_offline_reloads_once_on_a_change(page, course):
    preview, loads = Preview(course), []
    with serving(preview.file) as site:
        page.goto(site + "lessons/")
        expect(save(page)).to_have_attribute("data-offline", "saved")
        page.on("load", lambda _: loads.append(page.url))
        retitle(course, "Changed")
        preview.refresh()
        expect(page.get_by_role("link", name="Changed")).to_be_visible()
        with page.expect_response("**/whatfits-preview.json"):
            pass
        assert len(loads) == 1
