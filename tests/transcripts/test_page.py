"""The page's Python, without a browser."""

import json
import re

import pytest

from transcripts.writers import chat, shop
from whatfits.course.resources import load_strings, site_templates
from whatfits.course.site.transcript_page import transcript_widget
from whatfits.lab.kinds import open_widget


def new_page(stages=None):
    return open_widget(transcript_widget(stages or {}), load_strings(), site_templates())


def draw(*events, stages=None):
    return new_page(stages).handle(events)["html"]


def test_a_new_python_resumes_from_the_kept_event_and_the_state():
    many = json.dumps([{"messages": chat(shop(n))} for n in (1, 3)])
    events = [
        {"action": "paste", "value": many, "serial": 7},
        {"action": "paste", "value": "[{", "serial": 8},
        {"action": "set", "name": "conversation", "value": "2"},
        {"action": "set", "name": "counter", "value": "words"},
        {"action": "set", "name": "window", "value": "300"},
        {"action": "pin", "name": "2", "value": True},
        {"action": "dismiss"},
    ]
    reply = json.loads(json.dumps(new_page().handle(events)))
    assert reply["keep"] == 7 and "you pinned it" in reply["html"]
    assert draw(events[0], {"action": "restore", "value": reply["state"]}) == reply["html"]


def test_a_conversation_that_cannot_be_read_leaves_the_last_one_open():
    many = json.dumps([{"messages": chat(shop(1))}, {"messages": [7]}])
    html = draw(
        {"action": "paste", "value": many}, {"action": "set", "name": "conversation", "value": "2"}
    )
    assert "Message 0, counting from 0, is not an object" in html and "6 messages" in html


def test_long_work_reports_its_progress():
    page, heard = new_page(), []
    page.on_progress = lambda name, share: heard.append(share)
    page.handle([{"action": "paste", "value": json.dumps(chat(shop(300)))}])
    assert heard == sorted(heard) and heard[0] == 0 and 0.95 < heard[-1] <= 1
    assert 50 < len(heard) <= 101


def test_findings_link_only_to_stages_that_the_course_has():
    html = draw(stages={"mine": "Mine", "compaction": "History", "cache": "Prefix"})
    assert re.findall(r'href="(\.[^"]+)"', html) == ["../lessons/compaction/", "../lessons/cache/"]


@pytest.mark.parametrize(
    "data",
    [
        [],
        {"input": "Hi"},
        [{"role": "assistant", "content": None}],
        [{"role": "narrator", "content": [{"type": "image_url"}, 7]}, {"role": "Tool"}],
        [{"type": "summary", "leafUuid": "a"}],
    ],
)
@pytest.mark.parametrize("window", ["1", "100000"])
def test_the_barest_transcripts_are_drawn(data, window):
    paste = {"action": "paste", "value": json.dumps(data)}
    html = draw(paste, {"action": "set", "name": "window", "value": window})
    assert "Pasted text" in html and ("data-overflow" in html) == (window == "1")


def test_a_click_on_a_transcript_that_has_just_been_replaced_is_ignored():
    stale = {"action": "pin", "name": "15", "value": True}, {"action": "show", "name": "15"}
    html = draw({"action": "paste", "value": '[{"role": "user", "content": "Hi"}]'}, *stale)
    assert re.findall(r'data-key="(\w+)"', html) == ["0"]


@pytest.mark.parametrize("sample", ["support", "coding", "long", "cut"])
def test_each_sample_opens_with_something_to_see(sample):
    html = draw({"action": "sample", "value": sample})
    assert 'data-outcome="shortened"' in html and "data-finding" in html


def test_a_reserve_that_was_too_large_takes_effect_once_the_window_has_room():
    sizes = [
        {"action": "set", "name": n, "value": v}
        for n, v in (("reserve", "5000"), ("window", "8000"))
    ]
    assert "leaves nothing" in draw(sizes[0])
    html = draw(*sizes)
    assert "of 3,000 tokens" in html and "aria-invalid" not in html


def choose(**values):
    return [{"action": "set", "name": name, "value": value} for name, value in values.items()]


def paste(data):
    return {"action": "paste", "value": data if isinstance(data, str) else json.dumps(data)}


def test_typing_in_the_box_keeps_the_window_the_reserve_and_the_pins():
    messages, page = chat(shop(4)), new_page()
    pin = {"action": "pin", "name": "6", "value": True}
    page.handle([paste(messages), *choose(window="777", reserve="33"), pin])
    chosen, text = page.scenario, json.dumps(messages)
    page.handle([paste(text + "x"), paste(text + " ")])
    assert page.scenario == chosen and chosen.pins == {6}
    page.handle([paste([{"role": "system", "content": "New."}, *messages])])
    assert (page.scenario.window, page.scenario.pins) == (777, {7})
    page.handle([paste([{"role": "user", "content": "Another one"}])])
    assert (page.scenario.reserve, page.scenario.pins) == (0, set())


@pytest.mark.parametrize(
    ("refused", "mended"),
    [
        (choose(window=""), choose(window="9000")),
        (choose(reserve="99999"), choose(reserve="1")),
        ([paste("[{"), *choose(counter="words")], [paste("")]),
        ([paste("plain text")], [{"action": "dismiss"}]),
    ],
)
def test_nothing_is_downloaded_while_a_field_is_refused(refused, mended):
    page, download = new_page(), {"action": "download"}
    reply = page.handle([*refused, download])
    assert "download" not in reply and '"download" aria-disabled="true"' in reply["html"]
    assert "download" in page.handle([*mended, download])
