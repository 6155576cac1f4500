import pytest
from playwright.sync_api import expect

from browser.driver import Exercise, Widget
from support import sample
from whatfits.course.authoring.lessons import lesson_folders


def open_stage(page, site, slug):
    page.goto(f"{site}lessons/{slug}/")
    return Widget(page).live()


def total(widget, name, policy="own"):
    return widget.root.locator(f"[data-policy={policy}] [data-total={name}]")


def test_a_run_is_edited_scrubbed_played_and_shared(new_page, page, site):
    widget = open_stage(page, site, "compaction")
    position = widget.root.locator("[data-call]")
    expect(total(widget, "stop")).to_have_text("overflow")
    expect(widget.root.locator("[data-overflow]")).to_be_visible()

    widget.button("Open the whole playground").click()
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

    widget.root.locator("[data-menu]").evaluate("menu => menu.open = true")
    widget.button("Share").click()
    expect(page.locator("[data-share]")).to_be_visible()
    other = new_page()
    other.goto(page.url)
    expect(total(Widget(other).live(), "tokens")).to_have_text(tokens)


CONTROLS = ":is(button, input, select, textarea, summary):visible"
CUT_LABELS = """labels => labels
  .filter((label) => label.scrollWidth > label.clientWidth + 1
    || label.offsetWidth > label.parentElement.offsetWidth)
  .map((label) => label.textContent)"""


STAGES = ["compaction", "capstone", "just-in-time", "cache", "isolate"]


@pytest.mark.sweep
@pytest.mark.parametrize("slug", sample(STAGES, STAGES[:2]))
def test_a_stage_opens_with_few_controls_and_whole_labels(page, site, slug):
    widget = open_stage(page, site, slug)
    assert widget.root.locator(CONTROLS).count() <= 8
    labels = widget.root.locator(".block > span > *")
    for width in (1440, 390):
        page.set_viewport_size({"width": width, "height": 900})
        assert any(labels.evaluate_all("labels => labels.map((label) => label.offsetWidth)"))
        assert labels.evaluate_all(CUT_LABELS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_learner_writes_a_summary_and_then_designs_a_summariser(page, site):
    widget = open_stage(page, site, "compaction")
    page.get_by_role("button", name="Skip").click()
    page.get_by_role("button", name="Try it by hand").click()
    widget.setting("own_summary").fill("The backup is snap_7f3a91. Copy in batches.")
    lost = widget.root.locator("[data-lost]")
    expect(lost).to_have_count(2)
    expect(lost.first).to_be_hidden()
    widget.root.get_by_text("See what it lost").click()
    widget.setting("own_summary").press_sequentially(" Lock timeout.")
    expect(lost).to_have_count(1)
    expect(lost).to_be_visible()

    design, folder = page.locator("[data-design]"), lesson_folders()["compaction"] / "design"
    design.get_by_role("textbox").fill((folder / "wrong" / "rule.py").read_text())
    design.locator("[data-check]").click()
    expect(design).to_have_attribute("data-idea", "rule")
    expect(design.locator("[data-scores] tbody tr").first).to_have_text(
        "Facts kept180 / 240240 / 240"
    )


def test_a_paused_run_goes_on_when_its_calls_are_approved(page, site):
    widget = open_stage(page, site, "isolate")
    page.locator("[data-skip]").click()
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
    expect(page.locator("[data-total=exercise]")).to_have_text(f"1 of {len(lesson_folders())}")
    page.get_by_label("Include my code").check()
    page.emulate_media(media="print")
    expect(page.locator("[data-code-of=capstone]")).to_contain_text("# <img src=x>")
    expect(page.get_by_role("button")).to_have_count(0)
