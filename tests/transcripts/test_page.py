"""The page's Python, without a browser."""

import json
import re
from base64 import b64encode
from itertools import pairwise

import pytest

from transcripts import writers
from transcripts.test_recordings import har
from transcripts.writers import chat, chatgpt_export, shop
from whatfits import CACHE_PRESETS, first_difference, fit_transcript
from whatfits.course.resources import load_strings, site_templates
from whatfits.course.site.course_pages import transcript_widget
from whatfits.lab.kinds import open_widget
from whatfits.lab.transcript import billing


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
    page.state.on_progress = lambda name, share: heard.append(share)
    page.handle([{"action": "paste", "value": json.dumps(chat(shop(300)))}])
    assert heard == sorted(heard) and heard[0] == 0 and 0.95 < heard[-1] <= 1
    assert 50 < len(heard) <= 101


def test_findings_link_only_to_stages_that_the_course_has():
    html = draw(stages={"mine": "Mine", "compaction": "History", "cache": "Prefix"})
    assert re.findall(r'href="(\.[^"]+)"', html) == ["../lessons/compaction/", "../lessons/cache/"]


@pytest.mark.parametrize(
    "data",
    [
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


def finished(page, events):
    reply = page.handle(events)
    while reply["again"]:
        reply = {**reply, **page.handle([])}
    return page.handle([{"action": "dismiss"}])["html"]


def dollars(html):
    found = re.findall(r'data-bill="(\w+)" data-dollars="([\d.]+)"', html)
    return {way: float(amount) for way, amount in found}


def test_the_three_bills_are_those_of_calling_the_library_before_each_turn():
    messages, terms = chat(shop(20)), CACHE_PRESETS["anthropic-5m"]
    ends = [
        n
        for n, each in enumerate([*messages, {"role": "assistant"}])
        if each["role"] == "assistant"
    ]

    def bill(window, stable=False):
        sent = [fit_transcript(messages[:n], window, stable=stable).data for n in ends]
        same = [size(b[: first_difference(a, b)]) - 3 for a, b in pairwise([[], *sent])]
        uses = map(terms.bill, map(size, sent), map(terms.cacheable, same))
        return pytest.approx(sum(use.cost for use in uses) * 10 / 10**6, abs=1e-6)

    prices = choose(window="3000", input_price="10")
    assert dollars(finished(new_page(), [paste(messages), *prices])) == {
        "uncut": bill(10**9),
        "every_call": bill(3000),
        "stable": bill(3000, stable=True),
    }


def recording(*calls, url="https://api.example/v1/chat", status=200):
    """A HAR file of (request, usage) pairs."""
    entries = [
        {
            "request": {"url": url, "postData": {"text": json.dumps(request)}},
            "response": {"status": status, "content": {"text": json.dumps({"usage": usage})}},
        }
        for request, usage in calls
    ]
    return {"log": {"entries": entries}}


def requests_of(messages, **fields):
    ends = [n for n, each in enumerate(messages) if each["role"] == "assistant"]
    return [{"messages": messages[:n], **fields} for n in ends]


def billed(data, **choices):
    """The three sums, in tokens at the ordinary price, and the page."""
    html = finished(new_page(), [paste(data), *choose(input_price="1", **choices)])
    return {way: round(amount * 10**6) for way, amount in dollars(html).items()}, html


def size(data):
    return fit_transcript(data, 10**9).used_tokens


def test_a_recording_is_billed_by_the_vendors_counts_and_only_for_what_a_model_answered():
    first, second, third = requests_of(chat(shop(2)))[:3]
    hour = {"cache_creation": {"ephemeral_1h_input_tokens": 400}}
    data = recording(
        (first, {"input_tokens": 100, "cache_creation_input_tokens": 2000}),
        (second, {"prompt_tokens": 3000, "prompt_tokens_details": {"cached_tokens": 2000}}),
        (third, {"input_tokens": 10, "cache_creation_input_tokens": 400, **hour}),
    )
    for unbilled in ({"status": 429}, {"url": "https://api.example/v1/messages/count_tokens"}):
        data["log"]["entries"] += recording((third, None), **unbilled)["log"]["entries"]
    sums, html = billed(data, window="100000")
    assert sums == dict.fromkeys(billing.WAYS, (100 + 2500) + (1000 + 200) + (10 + 800))
    assert "all 3 calls" in html and "own counts for every call" in html and "≈" not in html


@pytest.mark.parametrize("cause", ["counts", "clock", "no breakpoint"])
def test_requests_that_never_hit_the_cache_are_not_billed_as_cached_however_they_are_cut(cause):
    model = "claude-opus-4-8" if cause == "no breakpoint" else "m"
    requests = requests_of(chat(shop(14)), model=model)
    for n, request in enumerate(requests if cause == "clock" else ()):
        request["messages"][0] = {"role": "system", "content": f"It is 10:{n:02}."}
    usages = [{"prompt_tokens": size(each)} if cause == "counts" else None for each in requests]
    data = recording(*zip(requests, usages, strict=True))
    sums, html = billed(data, window="2500", write_price="1")
    assert re.findall(r"(\d+)% read from the cache", html) == ["0"] * 3
    assert sums["uncut"] == sum(map(size, requests)) > sums["every_call"] > sums["stable"]


def test_what_only_the_vendor_counted_is_still_billed_after_a_cut():
    requests = requests_of(chat(shop(8)))
    calls = [(each, {"prompt_tokens": size(each) + 300}) for each in requests]
    fitted = (fit_transcript(each, 1200, stable=False).used_tokens for each in requests)
    sums, _ = billed(recording(*calls), window="1200")
    assert sums["every_call"] == sum(tokens + 300 for tokens in fitted) < sums["uncut"]


def test_recorded_requests_without_counts_are_estimated_as_their_conversation_is():
    messages = chat([*shop(12), ("reply", "Done.")])
    alone, html = billed(messages, window="2500")
    assert "the bill is an estimate" in html and html.count("≈") == 3
    requests = requests_of(messages)
    sums, html = billed(requests, window="2500")
    assert sums == alone and "estimated from the requests" in html
    title = {"messages": [{"role": "user", "content": "Name this chat."}]}
    requests.insert(20, title)
    sums, _ = billed(recording(*((each, None) for each in requests)), window="2500")
    assert sums == {way: each + size(title) for way, each in alone.items()}


def test_of_a_trace_only_the_models_spans_are_billed():
    text = json.dumps(chat(shop(1)))
    spans = [
        {"type": kind, "input": text, "usageDetails": {"input": tokens}}
        for kind, tokens in (("CHAIN", 1500), ("GENERATION", 700), ("GENERATION", 800))
    ]
    assert billed({"input": text, "observations": spans})[0]["uncut"] == 1500


def test_a_data_set_is_billed_for_its_open_conversation():
    first, second = ({"messages": chat([*shop(n), ("reply", "Done.")])} for n in (2, 3))
    assert billed([first, second])[0] == billed(first)[0]


def compacted(log):
    """A log in which the same turns come before and after a compaction."""
    if log == "codex":
        head, *rest = writers.codex(shop(5))
        return [head, *rest, {"type": "compacted", "payload": {"message": "So far."}}, *rest]
    before, after = writers.claude_code(shop(5)), writers.claude_code(shop(5))
    for line in after:
        if "id" in line.get("message", {}):
            line["message"]["id"] += "-after"
    return [*before, {"type": "system", "subtype": "compact_boundary"}, *after]


@pytest.mark.parametrize("log", ["claude-code", "codex"])
def test_a_compacted_log_is_billed_for_the_calls_before_the_compaction_too(log):
    turns = sum(each["role"] == "assistant" for each in chat(shop(5)))
    sums, html = billed(compacted(log), window="500")
    assert f"all {2 * turns + 1} calls" in html and sums["uncut"] > sums["every_call"]


def test_a_log_is_billed_once_for_each_response_that_it_counts():
    lines = compacted("claude-code")
    side = {"type": "assistant", "isSidechain": True, "message": {"id": "s", "content": "Hi"}}
    replies = [line["message"] for line in (*lines, side) if line["type"] == "assistant"]
    for reply in replies:
        reply["usage"] = {"input_tokens": 100, "cache_read_input_tokens": 20_000}
    sums, html = billed([*lines, side])
    count = len({reply["id"] for reply in replies})
    assert sums["uncut"] == count * 2100 and f"all {count} calls" in html


def test_the_requests_own_max_tokens_is_reserved_until_the_person_says_otherwise():
    page, body = new_page(), {"messages": chat(shop(4)), "max_tokens": 4096}
    html = page.handle([paste(body)])["html"]
    assert 'name="reserve"' in html and "4,096 tokens are reserved" in html
    assert "2,000 tokens are reserved" in page.handle([paste(body | {"max_tokens": 2000})])["html"]
    html = page.handle([*choose(reserve="0", window="900"), paste(body)])["html"]
    assert "of 900 tokens" in html and "are reserved" not in html


def test_two_calls_are_compared_at_the_message_where_the_cache_breaks():
    messages = chat(shop(8))
    html = finished(new_page(), [paste(messages), *choose(window="1400", call="14")])
    before, after = (fit_transcript(messages[:n], 1400, stable=False).data for n in (26, 28))
    assert f'data-change="every_call" data-broke-at="{first_difference(before, after)}"' in html
    assert 'data-change="stable">' in html and "It only appends." in html and "#26–27" in html


def test_a_long_conversations_bill_comes_after_the_picture_and_says_that_it_is_estimated(
    monkeypatch,
):
    events = [paste(chat(shop(40))), *choose(window="3000")]
    first = new_page().handle(events)
    assert first["again"] and "data-used" in first["html"] and "Working it out" in first["html"]
    exact = finished(new_page(), events)
    monkeypatch.setattr(billing, "MOST_WORK", 4000)
    sampled = finished(new_page(), events)
    assert "Estimated from 12 of" in sampled and "Estimated" not in exact
    assert dollars(sampled) == pytest.approx(dollars(exact), rel=0.25)


@pytest.mark.parametrize("sample", ["support", "long"])
def test_the_comparison_opens_where_the_two_fits_part(sample):
    html = finished(new_page(), [{"action": "sample", "value": sample}])
    assert re.findall(r'data-change="(\w+)" data-broke-at', html) == ["every_call"]


def test_a_window_that_an_earlier_call_overflows_has_no_bill():
    html = finished(new_page(), choose(window="50"))
    assert [*dollars(html)] == ["uncut"] and "what call 1 requires does not fit" in html


def test_of_a_recording_the_longest_request_opens_and_only_it_is_downloaded():
    data = har(chat(shop(1)))
    data["log"]["entries"] += har(chat(shop(6)))["log"]["entries"]
    events = [paste(data), *choose(window="700", stable=True), {"action": "download"}]
    downloaded = json.loads(new_page().handle(events)["download"]["text"])
    assert downloaded == {"messages": fit_transcript(chat(shop(6)), 700, stable=True).data}


def test_an_exports_conversation_is_shown_with_its_title():
    data = json.dumps([chatgpt_export(shop(1)), chatgpt_export(shop(2), "<b>Mine")]).encode()
    file = {"size": len(data), "data": b64encode(data).decode()}
    opened = {"action": "import", "value": {"name": "a.zip", "size": len(data), "unzipped": [file]}}
    assert "<p data-title>&lt;b&gt;Mine</p>" in draw(opened, *choose(conversation="2"))


def test_too_many_messages_are_refused_and_the_open_transcript_stays():
    page, many = new_page(), json.dumps([{"role": "user", "content": "a"}] * 20_001)
    before = page.handle()["announce"]
    said = page.handle([{"action": "paste", "value": many}])["announce"]
    assert "20,001 messages, and this page takes at most 20,000" in said and said.endswith(before)


@pytest.mark.parametrize("rounds", [5, 200])
def test_the_picture_shows_each_kinds_share_however_many_messages_there_are(rounds):
    pasted = {"action": "paste", "value": json.dumps(chat(shop(rounds)))}
    html = draw(pasted, {"action": "set", "name": "window", "value": "1000000"})
    blocks = re.findall(r'class="block row-0"[^>]*data-hue="(\w+)"[^>]*--size:([\d.]+)%', html)
    assert {hue for hue, _ in blocks} == {"instructions", "user", "tools", "results", "model"}
    assert len(blocks) < 100
    total = int(re.search(r'data-total="(\d+)"', html)[1])
    assert sum(float(size) for _, size in blocks) == pytest.approx(total / 10_000, rel=0.05)
