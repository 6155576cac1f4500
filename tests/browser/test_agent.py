"""/agent/ and the figure of two runs, on the recorded answers."""

import json

import pytest
from playwright.sync_api import expect

from browser.axe import findings
from browser.driver import hold
from support import SAMPLES
from whatfits.course.authoring.lessons import lesson_folders
from whatfits.course.authoring.plan import Plan
from whatfits.course.recording.chats import LessonChats
from whatfits.course.site.agent_config import recorded_chat
from whatfits.lab.agent.calls import CUSTOMERS
from whatfits.shop.agents import read_piece
from whatfits.shop.comparing import parting

ADA = CUSTOMERS["parcel"]
ENDLESS = "def respond(history):\n    while True:\n        pass\n"


class AgentPage:
    def __init__(self, page):
        self.page, self.root = page, page.locator("[data-agent]")
        self.field = self.root.locator("[name=say]")
        self.editor = self.root.locator(".cm-editor").get_by_role("textbox")
        self.deed = self.root.locator("[data-in-view]")
        self.status = self.root.locator("[data-chat]")

    def settled(self):
        expect(self.page.locator("[data-agent][data-state=live]:not([data-busy])")).to_be_attached()
        return self

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        return self.settled()

    def say(self, line):
        self.field.fill(line)
        self.field.press("Enter")
        return self

    def becomes(self, status):
        expect(self.status).to_have_attribute("data-chat", status)
        return self


@pytest.fixture
def agent(page, site):
    page.goto(site + "agent/")
    return AgentPage(page).settled()


def test_it_shows_a_chat_before_python_and_keeps_what_is_typed_meanwhile(page, site):
    release = hold(page, "**/py*.bin")
    page.goto(site + "agent/")
    agent = AgentPage(page)
    expect(agent.deed).to_contain_text("That is what the customer needed")
    expect(agent.deed).to_be_in_viewport()
    agent.root.locator("[name=system]").fill("Be brief.")
    agent.say("<b>Hello</b>").field.fill("Half a thou")
    page.reload()
    release()
    agent.becomes("needs_model").settled()
    expect(agent.root.locator("[data-role=user]").last).to_contain_text("<b>Hello</b>")
    expect(agent.root.locator("[data-role=system]")).to_contain_text("Be brief.")
    expect(agent.field).to_have_value("Half a thou")
    expect(agent.button("Run the model here")).to_be_visible()
    expect(agent.press("Take it back").field).to_have_value("<b>Hello</b> Half a thou")


def test_a_typed_chat_the_examples_the_scoreboard_and_the_file(page, agent):
    agent.press("New chat").say(ADA.says[0]).settled()
    expect(agent.root.locator("[data-tool-call=get_order]")).to_contain_text(ADA.says[0][-9:-1])
    expect(agent.deed.locator("[data-source=recorded]")).to_contain_text("Recorded from")
    agent.root.get_by_role("slider").press("ArrowLeft")
    first = recorded_chat("starter", "parcel").calls[0]
    expect(agent.root.locator("[data-tokens]")).to_have_text(str(first["tokens"]))
    agent.press("JSON")
    assert (
        json.loads(agent.root.locator("[data-request]").inner_text())["messages"] == first["sent"]
    )
    page.keyboard.press("Escape")

    agent.root.get_by_label("Start from").select_option("starter")
    agent.settled().root.get_by_label("Play").select_option("long_parcel")
    expect(agent.root.locator("[data-served=false]")).to_be_visible()
    agent.root.get_by_label("Start from").select_option("reference")
    expect(agent.root.locator("[data-served=true]")).to_be_visible()
    expect(agent.root.locator("[data-role=tool][data-sent=shortened]").first).to_be_attached()
    expect(agent.editor).to_contain_text("keep only their ids")

    agent.press("Run all the customers")
    expect(agent.root.locator("[data-board]")).to_have_attribute("data-board", "done")
    reference = agent.root.locator("[data-score=reference]").inner_text()
    expect(agent.root.locator("[data-score=yours]")).to_have_text(reference)
    with page.expect_download() as download:
        agent.button("Download agent.py").click()
    assert download.value.suggested_filename == "agent.py"
    assert "def fit(messages, room)" in download.value.path().read_text(encoding="utf-8")
    assert findings(page) == []
    agent.root.get_by_role("link", name="How to run it").click()
    expect(page.get_by_role("link", name="whatfits.zip")).to_be_visible()


def test_on_a_phone_a_short_chat_is_beside_its_field_and_the_model_can_come_from_disk(page, agent):
    page.set_viewport_size({"width": 390, "height": 844})
    agent.press("New chat").say("Good morning!").becomes("needs_model")
    log, deed = agent.root.locator("[data-log]").bounding_box(), agent.deed.bounding_box()
    assert log["y"] + log["height"] - deed["y"] - deed["height"] < 20
    expect(page.locator(".agent-lead")).to_contain_text("load the model’s files")
    expect(agent.press("Run the model here").button("Choose the model’s files")).to_be_visible()


def test_endless_code_is_stopped_an_error_has_its_line_and_no_code_is_lost(page, agent):
    agent.press("New chat").editor.fill(ENDLESS)
    agent.say(ADA.says[0]).becomes("running")
    expect(agent.root).to_have_attribute("data-busy", "")
    agent.press("Stop").becomes("stopped")
    page.reload()
    agent.settled().becomes("stopped")
    expect(agent.editor).to_contain_text("while True")

    agent.editor.fill("print('top')\ndef respond(history):\n    return 1 / 0\n")
    agent.editor.press("Control+Enter")
    expect(agent.becomes("error").status).to_contain_text("Line 3: return 1 / 0 ZeroDivisionError")
    expect(agent.root.locator("[data-printed]")).to_have_text("top")
    agent.button("Go to the line").click()
    page.wait_for_function("getSelection().toString() === 'return 1 / 0'")

    agent.root.get_by_label("Start from").select_option("starter")
    expect(agent.becomes("done").root.locator("[data-tool-call=get_order]")).to_be_visible()
    agent.root.get_by_text("Earlier versions").click()
    agent.button("Restore").first.click()
    expect(agent.editor).to_contain_text("return 1 / 0")


def test_saved_work_of_version_1_opens_whole(page, site):
    saved = json.loads((SAMPLES / "agent-v1.json").read_text(encoding="utf-8"))
    page.goto(site + "glossary/")
    store = "([name, text]) => localStorage.setItem(`whatfits:/some/course/:${name}`, text)"
    for entry in saved.items():
        page.evaluate(store, entry)
    page.goto(site + "zh/agent/")
    agent = AgentPage(page).settled()
    expect(agent.root.locator("[name=window]")).to_have_value("1000")
    expect(agent.field).to_have_value("Half a thou")
    expect(agent.root.locator("[data-role=user]")).to_contain_text("weather in Rome")
    expect(agent.deed.locator("[data-source=live]")).to_be_visible()


def test_the_figure_opens_where_the_runs_part_and_hands_over_at_any_call(page, site):
    chats = LessonChats(Plan(lesson_folders()["compaction"]))
    number = parting(chats["dropping"].reading.run, chats["shortening"].reading.run) + 1
    page.goto(site + "embed/compaction/figure/forgetting/")
    figure = page.locator("[data-figure=forgetting][data-figure-state=live]")
    expect(figure.locator("[data-title]")).to_have_text(f"Call {number}: here the two chats differ")
    expect(figure.locator(".deed:visible")).to_contain_text(["It made that up", "It found TRK"])
    figure.get_by_role("slider").press("Home")
    figure.get_by_role("slider").press("ArrowRight")
    figure.get_by_role("slider").press("ArrowRight")
    with page.context.expect_page() as opened:
        figure.get_by_role("link", name="Take over as the customer").last.click()
    agent = AgentPage(opened.value).settled()
    expect(agent.root.get_by_role("slider")).to_have_value("3")
    expect(agent.editor).to_contain_text("pieces.fit import fit")
    agent.say(chats["shortening"].plan.customer().says[2]).settled().becomes("done")
    expect(agent.root.locator("[data-role=user]")).to_have_count(3)
    assert "#" not in opened.value.url


def test_a_pass_mends_the_stages_chat_and_joins_the_agent_in_another_tab(page, site):
    agent = AgentPage(page.context.new_page())
    agent.page.goto(site + "agent/")
    expect(agent.settled().editor).to_contain_text("stands in, until you pass stage 1.")

    page.goto(site + "lessons/request/")
    card, figure = page.locator("[data-exercise]"), page.locator("[data-figure=exercise]")
    card.scroll_into_view_if_needed()
    editor = card.locator(".cm-editor").get_by_role("textbox")
    editor.fill("# Mine.\n" + read_piece("agent_loop"))
    card.locator("[data-check]").click()
    expect(figure.locator("[data-verdict-of-rerun=mended]")).to_be_visible(timeout=90_000)
    expect(figure.locator(".run:visible")).to_contain_text(["It made that up", "It found TRK"])
    assert findings(page) == []

    expect(agent.root.locator("[data-whose=own]")).to_contain_text("agent_loop")
    expect(agent.editor).to_contain_text("# Yours, from stage 1.# Mine.")
    expect(agent.root.locator("[data-served=true]")).to_be_visible()

    editor.fill("def agent_loop(history, tools, chat, use): return history")
    card.locator("[data-check]").click()
    expect(card).to_have_attribute("data-result", "failed")
    expect(figure).to_have_attribute("data-rerun-state", "waiting")
    agent.page.reload()
    expect(agent.settled().editor).to_contain_text("# Mine.")


def test_a_chats_boxes_and_timeline_work_after_the_prediction_with_no_python(page, site):
    hold(page, "**/py*.bin")
    page.goto(site + "lessons/request/")
    page.locator("[data-prediction] [type=radio]").first.check()
    page.locator("[data-commit]").click()
    timeline = page.locator("[data-runs]:has([type=range])").first
    timeline.get_by_role("slider").press("End")
    expect(timeline.locator("[data-title]")).to_have_text("Call 4 of 4")
    figure = page.locator("[data-runs]:has([type=checkbox])").first
    for box in figure.get_by_role("checkbox").all():
        box.uncheck()
    expect(figure.locator(".deed:visible")).to_contain_text("It made that up")
    figure.get_by_role("checkbox").nth(1).check()
    expect(figure.locator(".deed:visible")).to_contain_text("It found TRK")
