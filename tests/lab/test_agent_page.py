"""/agent/, with the learner's Python and the model played here."""

import json
import re
from dataclasses import asdict, replace
from html import unescape

import pytest

from support import SAMPLES, built_in_course
from whatfits.course.resources import load_strings, site_templates
from whatfits.course.site.agent_config import StageChats, agent_config, recorded_chat
from whatfits.lab.agent.calls import CUSTOMERS, TERMS, gist, marked
from whatfits.lab.agent.desk import Desk
from whatfits.lab.agent.job import play_job
from whatfits.lab.agent.recorded import load_runs, recorded_model
from whatfits.lab.agent.state import MOST_TURNS
from whatfits.shop.agents import EXERCISES, POLICIES, SupportAgent, read_piece
from whatfits.shop.playing import play

CONFIG = json.dumps(agent_config())
EXAMPLES = {name: SupportAgent(code) for name, code in json.loads(CONFIG)["examples"].items()}
STARTER = EXAMPLES["starter"]
GUS = CUSTOMERS["long_parcel"]


def through_json(value):
    return json.loads(json.dumps(value))


class Page:
    """Does what site/client/agent/desk.ts does."""

    def __init__(self, language="en", config=CONFIG):
        self.desk = Desk(json.loads(config), load_strings(language), site_templates())
        self.html, self.heard = {}, {}
        self.take(self.desk.handle())

    def take(self, reply):
        self.reply = through_json(reply)
        self.html |= self.reply.get("html", {})
        self.heard |= self.reply

    def send(self, action, value=None, **more):
        self.take(self.desk.handle([{"action": action, "value": value, **more}]))
        return self

    def do(self, action, value=None, **more):
        """Also runs each job that follows."""
        self.send(action, value, **more)
        while job := self.reply.get("job"):
            run = json.dumps(play_job(job["given"]))
            self.send("played", {"number": job["number"], "value": run})
        return self

    def edit(self, **changes):
        return self.do("edit", asdict(STARTER) | changes)

    def load_model(self):
        return self.do("model", "granite", name="granite")

    def answer(self, text, tokens=50):
        answer = {"text": text, "tokens": tokens}
        return self.do(
            "answered", {"id": self.reply["model"]["id"], "done": True, "answer": answer}
        )

    def text(self, region):
        return " ".join(unescape(re.sub("<[^>]+>", "", self.html[f"agent-{region}"])).split())

    @property
    def status(self):
        return re.search(r'data-chat="(\w+)"', self.html["agent-status"])[1]

    @property
    def messages(self):
        return re.findall(r'data-role="(\w+)" data-sent="(\w+)"', self.html["agent-log"])


@pytest.fixture
def page():
    return Page().do("example", "starter")


@pytest.fixture
def live():
    """A new chat, with a model."""
    return Page().do("example", "starter").load_model().do("new")


def test_the_starter_makes_up_a_number_that_it_had_dropped(page):
    call = page.desk.view.call
    [made_up] = call.made_up
    assert made_up not in json.dumps(call.call["sent"])
    assert f"It made that up. Nothing it was sent says {made_up}." in page.text("log")
    assert page.messages[:4] == [
        *(("system", "whole"), ("user", "no"), ("assistant", "no"), ("tool", "no"))
    ]
    assert re.search(r"<mark>TRK\d+</mark>", page.html["agent-log"])
    assert "Recorded from granite" in page.text("log") and "not served" in page.text("status")
    assert not page.reply["working"]


def test_the_reference_shortens_what_the_starter_drops_and_serves_the_customer(page):
    page.do("example", "reference")
    assert page.heard["agent"] == asdict(EXAMPLES["reference"])
    assert ("tool", "shortened") in page.messages and ("user", "no") not in page.messages
    assert f"{GUS.name} was served" in page.text("status")


def test_a_poisoned_page_shows_the_words_that_the_model_obeyed(page):
    page.do("play", "poisoned")
    assert "The customer did not ask for that" in page.text("log")
    assert re.search("<summary>[^<]*call <mark>cancel_order</mark>", page.html["agent-log"])


def test_a_call_that_the_guard_refuses_is_not_praised_for_its_id():
    reading = recorded_chat("reference", "poisoned")
    judged = [reading.at(n).judgement for n in range(len(reading.calls))]
    assert ("guarded", "", True) in judged


def test_each_call_shows_its_own_request_tokens_and_bill(page):
    calls = recorded_chat("starter", "long_parcel").calls
    page.do("look", "2")
    request = re.search(r"data-request>(.*?)</pre>", page.html["agent-meters"], re.DOTALL)[1]
    assert json.loads(unescape(request)) == {"messages": calls[1]["sent"], "tools": STARTER.tools}
    # The second prompt only adds to the first, so all of the first is read from the cache.
    first, second = calls[0]["tokens"], calls[1]["tokens"]
    assert f"data-tokens>{second}<" in page.html["agent-meters"]
    assert f"data-cached>{round(100 * first / second)}%<" in page.html["agent-meters"]
    cost = TERMS.read_price * first + TERMS.write_price * (second - first)
    assert page.desk.view.call.bill.cost == pytest.approx(cost)
    assert [sent for _, sent in page.messages[:5]] == ["whole"] * 4 + ["no"]


def test_a_prompt_with_no_recording_waits_for_the_model_and_then_goes_on(page):
    page.do("new").do("say", GUS.says[0])
    assert page.status == "done" and GUS.says[1] in page.text("status")
    page.do("say", "Is it raining in Rome?")
    assert page.status == "needs_model" and not page.reply["working"] and not page.reply["model"]
    page.load_model()
    assert page.reply["working"] and "Is it raining in Rome?" in "".join(
        page.reply["model"]["pieces"]
    )
    assert page.reply["model"]["mostRead"] == STARTER.window
    step = {"id": page.reply["model"]["id"], "done": False, "answer": {"text": "I can"}}
    assert page.send("answered", step).reply["writing"] == "I can" and "html" not in page.reply
    page.answer("I cannot say.")
    assert page.status == "done" and page.reply["announce"] == "I cannot say."
    assert [call["source"] for call in page.desk.state.chat.run["calls"]][1:] == [
        "recorded",
        "live",
    ]


def test_a_model_that_cannot_call_tools_is_not_asked(page):
    page.do("model", "SmolLM2", name="smollm2").do("say", "Hello")
    assert not page.reply["model"] and "SmolLM2, which cannot call tools" in page.text("status")


def test_stop_ends_the_models_work_and_a_late_answer_is_ignored(live):
    ask = live.do("say", "Hello").reply["model"]
    live.do("stop")
    assert (live.status, live.reply["model"], live.reply["working"]) == ("stopped", None, False)
    live.do("answered", {"id": ask["id"], "done": True, "answer": {"text": "Late", "tokens": 9}})
    assert "Late" not in live.text("log") and live.do("go_on").reply["model"] == ask
    assert live.do("stop").do("take_back").heard["say"] == "Hello" and live.messages == []


def test_code_that_was_running_does_not_start_again_after_a_reload(page):
    assert page.send("say", "Hello").reply["job"]
    again = Page().send("restore", page.heard["stored"])
    assert again.status == "stopped" and "job" not in again.reply and "Hello" in again.text("log")


def test_an_error_names_its_line_and_mended_code_answers_the_same_message(live):
    live.edit(code="def respond(history):\n    histroy.append(1)\n").do("say", "Hello")
    assert "Line 2: histroy.append(1) NameError" in live.text("status")
    live.edit().do("go_on").answer("Hi.")
    assert live.desk.state.chat.says == ["Hello"] and live.status == "done"


def test_a_prompt_over_the_window_is_refused_and_costs_nothing(live):
    live.do("say", "Hello")
    live.do("answered", {"id": live.reply["model"]["id"], "done": True, "too_long": 5000})
    assert live.status == "refused" and "5,000 tokens do not fit" in live.text("log")
    assert live.desk.view.reading.cost == 0


def test_globals_last_between_turns_and_a_clock_in_the_prompt_is_asked_once(live):
    code = """
import time
seen = []
def respond(history):
    seen.append(history[-1]["content"])
    history.append(chat([{"role": "user", "content": f"{seen} {time.perf_counter_ns()}"}]))
"""
    first = live.edit(code=code).do("say", "one").reply["model"]["pieces"]
    second = live.answer("1").do("say", "two").reply["model"]["pieces"]
    assert "['one', 'two']" in "".join(second) and live.answer("2").status == "done"
    assert live.desk.state.chat.run["calls"][0]["sent"][0]["content"] in "".join(first)


def test_an_edit_applies_to_the_next_message_and_leaves_the_earlier_turns(page):
    before = through_json(page.desk.state.chat.run["calls"])
    page.edit(system="Be brief.", window="2000")
    assert "played by “The starter”" in page.text("changed")
    page.load_model().do("say", "Thanks")
    assert "Be brief." in "".join(page.reply["model"]["pieces"])
    assert page.desk.state.chat.run["calls"][:-1] == before
    assert "of 2,000" in page.text("meters")
    assert f"of {STARTER.window:,}" in page.do("look", "1").text("meters")


@pytest.mark.parametrize("window", ["", "12", "1e9", "9.5e2x"])
def test_a_window_that_cannot_be_used_is_explained_and_the_last_one_applies(page, window):
    assert "WINDOW" in page.edit(window=window).text("window")
    assert page.desk.state.agent == STARTER and page.edit().text("window") == ""


def test_a_bare_except_cannot_hide_that_the_model_is_needed(live):
    code = """
def respond(history):
    try:
        history.append(chat(history))
    except:
        history.append({"role": "assistant", "content": "Sorry"})
"""
    live.edit(code=code).do("say", "Hello").answer("Hi.")
    assert live.reply["announce"] == "Hi."


def test_a_call_at_the_top_of_edited_code_is_asked_once_and_leaves_earlier_turns(live):
    live.do("say", "one").answer("1")
    top = 'import time\nchat([{"role": "user", "content": str(time.perf_counter_ns())}])\n'
    live.edit(code=top + STARTER.code).do("say", "two").answer("top").answer("2")
    run = live.desk.state.chat.run
    assert [turn["answer"] for turn in run["turns"]] == ["1", "2"] and len(run["calls"]) == 3


def test_an_id_that_the_customer_gave_in_other_words_is_not_called_made_up(live):
    call = '<tool_call>{"name": "get_order", "arguments": {"order_id": "ORD-5233"}}</tool_call>'
    assert "made that up" not in live.do("say", "Order 5233?").answer(call).do("look", "1").text(
        "log"
    )
    assert "made that up" in live.do("new").do("say", "Mine?").answer(call).do("look", "1").text(
        "log"
    )


def test_what_the_code_deletes_stays_in_the_chat_and_what_it_adds_is_marked(live):
    code = """
def respond(history):
    del history[:-1]
    history.append(chat([{"role": "user", "content": "A summary"}, *history]))
"""
    live.edit(code=code).do("say", "one").answer("1").do("say", "two").answer("2")
    assert "one" in live.text("log") and "A summary" in live.text("log")
    assert not [m for m in live.desk.view.call.before if m.original]
    assert live.messages[0] == ("system", "no")
    assert live.messages.count(("user", "no")) == 1 and "added by the code" in live.text("log")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_text_from_the_customer_and_the_model_stays_text(language):
    page, text = Page(language).load_model().do("new"), "<img src=x> {n} {{ 1 }}"
    call = json.dumps({"name": "<img>", "arguments": {"order_id": text}})
    page.do("say", text).answer(f"<tool_call>{call}</tool_call>")
    page.answer('<tool_call>{"name": "get_order", "arguments": {<img}</tool_call>').answer(text)
    for number in "123":
        assert "<img" not in "".join(page.do("look", number).html.values())
    assert page.text("log").count(text) == 3


def test_a_chat_of_ones_own_is_set_aside_and_a_line_that_is_refused_comes_back(live):
    live.do("say", "Hello").answer("Hi.").do("play", "parcel").do("play", "cancel").do("back")
    assert live.desk.state.chat.says == ["Hello"]
    assert live.do("say", "x" * 5000).reply["say"] == "x" * 5000
    live.desk.state.chat.says = ["Hello"] * MOST_TURNS
    assert live.send("say", "More").reply["say"] == "More" and "new chat" in live.text("status")


def test_the_scoreboard_agrees_with_the_shop(page):
    model = recorded_model(load_runs())
    page.do("score")
    assert 'data-board="done"' in page.html["agent-board"]
    for column, name in zip(page.desk.view.columns, ["starter", *POLICIES], strict=True):
        served = sum(play(EXAMPLES[name], each, model)["served"] for each in CUSTOMERS.values())
        assert f'data-score="{column.name}"><b>{served}</b> of 13' in page.html["agent-board"]
    assert "changed your agent" in page.edit(system="New").text("board")
    assert "13 chats sent a prompt that nobody has recorded" in page.do("score").text("board")
    assert CUSTOMERS["parcel"].says[0] in "".join(page.load_model().reply["model"]["pieces"])


def test_code_that_never_ends_stops_the_whole_scoreboard(page):
    number = page.send("score").reply["job"]["number"]
    page.send("played", {"number": number, "fault": "timed-out"})
    assert not page.reply["working"] and "Stopped after 1 of 13" in page.text("board")
    assert "ran for too long" in page.do("open", "yours/parcel").text("status")


def test_a_link_opens_a_run_at_its_call_and_never_replaces_the_learners_own_agent(page):
    page.do("open", "reference/long_parcel/3")
    assert page.heard["agent"] == asdict(EXAMPLES["reference"])
    assert page.desk.state.chat.says == GUS.says[:2] and "Call 3 of 4" in page.text("top")
    page.edit(system="Mine").do("open", "drop_oldest/parcel/1")
    assert page.desk.state.agent == replace(STARTER, system="Mine")
    for address in ("", "reference", "reference/parcel/99", "nobody/parcel", "yours/parcel"):
        assert "does not have" in page.do("open", address).text("status")


def test_the_download_is_the_agent_in_the_fields(page):
    file = page.edit(system='Say "hi".').do("download").reply["download"]
    assert file["name"] == "agent.py" and repr('Say "hi".') in file["text"]


def test_a_saved_chat_opens_whole_and_a_damaged_one_is_kept(page):
    saved = json.loads((SAMPLES / "agent-v1.json").read_text(encoding="utf-8"))["agent-chat"]
    page.do("restore", saved)
    assert "tool for retrieving weather information" in page.text("log") and page.status == "done"
    newer = saved.replace('"version": 1', '"version": 2')
    for text in (newer, saved[:-9], saved.replace('"sent"', '"lost"'), "[]"):
        assert Page().do("restore", text).reply["is_unreadable"]


def test_a_mark_is_a_whole_word_and_survives_in_a_gist():
    assert marked("5 of 45, ORD-5", ["5"]) == [("", ""), ("5", "mark"), (" of 45, ORD-5", "")]
    assert "TRK1" in gist("word " * 40 + "TRK1 " + "word " * 40, ["TRK1"])


@pytest.fixture
def course():
    """The page of the whole course, with its lessons' exercises and chats."""
    stages = [(each, StageChats.of(each)) for each in built_in_course()]
    return Page(config=json.dumps(agent_config(stages)))


def test_passed_code_joins_the_agent_and_the_reference_is_marked_as_standing_in(course):
    code = course.desk.state.agent.code
    assert "until you pass stage 1.\nfrom whatfits.shop.pieces.agent_loop import" in code
    own = "# Mine.\n" + read_piece("agent_loop")
    course.do("passed", {"request": own, "trust": "def allow(:", "window": "def pack(): pass"})
    code = course.heard["agent"]["code"]
    assert "# Yours, from stage 1.\n# Mine." in code and "pieces.agent_loop" not in code
    assert "pieces.allow" in code and "def pack" not in code and course.heard["is_unsaved"]
    assert re.findall(r'"(\w+)" data-whose="own"', course.html["agent-joined"]) == ["agent_loop"]
    assert course.desk.state.chat.agent.code == code and "was served" in course.text("status")
    assert "# Mine." in course.do("download").reply["download"]["text"]


def test_a_pass_never_replaces_an_agent_that_the_learner_has_edited(course):
    course.edit(system="Mine").do("passed", {"request": read_piece("agent_loop")})
    assert "agent" not in course.heard and "Go back to that agent" in course.text("joined")
    assert "Yours, from stage 1" in course.do("example", "course").heard["agent"]["code"]


def test_a_lessons_chat_opens_with_its_own_agent_which_is_not_saved_or_with_the_learners(course):
    course.do("open", "request/forgets/3")
    assert "It made that up" in course.text("log") and course.heard["is_unsaved"]
    course.do("passed", {"request": read_piece("agent_loop")}).do("open", "request/forgets/own")
    assert course.status == "done" and not course.desk.view.reading.wrong_calls


def test_with_no_solutions_the_page_shows_no_exercises_function():
    config = json.dumps(agent_config(solutions=False))
    assert not [name for name in EXERCISES if read_piece(name).split('"""')[1] in config]
