from playwright.sync_api import expect

from browser.driver import Exercise, Widget
from whatfits.course.authoring.lessons import lesson_folders


def open_stage(page, site, slug):
    page.goto(f"{site}lessons/{slug}/")
    return Widget(page).live()


def total(widget, name, policy="own"):
    return widget.root.locator(f"[data-policy={policy}] [data-total={name}]")


def test_a_run_is_edited_scrubbed_played_and_shared(new_page, page, site):
    widget = open_stage(page, site, "compaction")
    position = widget.root.locator("[data-call]")
    widget.window.fill("3000")
    expect(total(widget, "stop")).to_have_text("overflow")
    expect(widget.root.locator("[data-overflow]")).to_be_visible()

    widget.setting("history").select_option("summary")
    lost = widget.root.locator("[data-lost=append-only]")
    expect(lost).to_contain_text("the summary of step 7 omits it")
    widget.setting("call").fill("24")
    expect(widget.fact("append-only")).to_have_attribute("data-present", "false")
    lost.click()
    expect(widget.row("step 7")).to_have_attribute("data-status", "dropped")
    expect(widget.row("summary")).to_have_attribute("data-status", "kept")

    widget.setting("call").fill("27")
    widget.button("Play").click()
    expect(position).to_have_attribute("data-call", "30")
    expect(widget.button("Play")).to_be_visible()

    tokens = total(widget, "tokens").inner_text()
    widget.setting("target").fill("90")
    expect(widget.problem(widget.setting("target"))).to_contain_text("above the trigger")
    expect(total(widget, "tokens")).to_have_text(tokens)

    widget.button("Share").click()
    expect(page.locator("[data-share]")).to_be_visible()
    other = new_page()
    other.goto(page.url)
    expect(total(Widget(other).live(), "tokens")).to_have_text(tokens)


def test_a_paused_run_goes_on_when_its_calls_are_approved(page, site):
    widget = open_stage(page, site, "isolate")
    page.get_by_role("button", name="Approval", exact=True).click()
    expect(total(widget, "stop")).to_have_text("paused")
    for calls in range(14, 19):
        expect(total(widget, "calls")).to_have_text(str(calls))
        widget.button("Approve this call").click()
    expect(total(widget, "stop")).to_have_text("finished")


def test_the_capstone_scores_the_learners_function_and_the_report_shows_it(page, site):
    widget, exercise = open_stage(page, site, "capstone"), Exercise(page)
    folder, score = lesson_folders()["capstone"], widget.root.locator("[data-score=own]")
    assert exercise.check((folder / "wrong" / "lost.py").read_text()) == "lost"
    expect(exercise.detail("where")).to_contain_text("Where is my order")
    expect(widget.root.locator("[data-cause=left_out]")).to_be_visible()
    code = (folder / "solution.py").read_text() + "# <img src=x>\n"
    assert exercise.check(code) == "passed"
    expect(score).to_have_text("Your function 24/24")

    page.get_by_role("link", name="Your progress report").click()
    expect(page.locator("[data-report-on=capstone] [data-part=exercise]")).to_have_text("✓ passed")
    expect(page.locator("[data-total=exercise]")).to_have_text("1 of 13")
    page.get_by_label("Include my code").check()
    page.emulate_media(media="print")
    expect(page.locator("[data-code-of=capstone]")).to_contain_text("# <img src=x>")
    expect(page.get_by_role("button")).to_have_count(0)
