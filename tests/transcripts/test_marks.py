"""A mark must not mislead the model about what it replaces."""

import json
import re

import pytest

from transcripts.writers import FILLER, MARK, anthropic, bedrock, chat, gemini, responses
from whatfits import count_by_script, fit_transcript

CODE = "def total(cart):\n    return sum(each.price for each in cart)\n" * 40
ORDERS = [{"order": f"ORD-{n}", "status": "held", "lines": [{"order": n}]} for n in range(2000)]


def when_old(*turns):
    later = [("tools", [(f"c{n}", {}, f"Page {n}. {FILLER * 30}")]) for n in range(12)]
    return fit_transcript(chat([("user", "Go."), *turns, *later]), 4000).data


def old_result(text):
    return when_old(("tools", [("a", {}, text)]))[3]["content"]


def as_latest(write, result, window=3000):
    fitted = fit_transcript(write([("user", "Go."), ("tools", [("a", {}, result)])]), window)
    assert 0.8 * window < fitted.used_tokens <= window
    return fitted.data


def test_a_mark_says_how_much_went():
    text = FILLER * 400
    for shorter in (old_result(FILLER * 40), as_latest(chat, text)[-1]["content"]):
        whole = count_by_script(text if len(shorter) > 999 else FILLER * 40)
        gone = int(re.search(r"shortened by (\d+) tokens", shorter)[1])
        assert abs(gone + count_by_script(re.sub(MARK, "", shorter)) - whole) <= 3


@pytest.mark.parametrize("value", [CODE, CODE.splitlines()])
def test_a_long_argument_gives_way_whole(value):
    call = ("tools", [("a", {"path": "cart.py", "content": value}, "Saved.")])
    for data in (when_old(call), fit_transcript(chat([("user", "Go."), call]), 300).data):
        arguments = json.loads(data[2]["tool_calls"][0]["function"]["arguments"])
        assert arguments["path"] == "cart.py" and type(arguments["content"]) is type(value)
        assert re.fullmatch(MARK, "".join(arguments["content"]))


@pytest.mark.parametrize(
    "reply", [f"Here it is.\n```python\n{CODE}```\nDone.", CODE, "INSERT INTO a VALUES (1);\n" * 99]
)
def test_no_mark_stands_inside_a_replys_code(reply):
    data = chat(
        [("user", "Go."), ("reply", reply), ("user", "And?"), ("reply", "So."), ("user", "Hm")]
    )
    for window in range(100, 600, 50):
        shorter = fit_transcript(data, window, stable=False).data[2]["content"]
        assert re.fullmatch(rf"(Here it is\.\s)?{MARK}", shorter)


RECORD = {"order": "ORD-4471", "status": "cancelled", "refunded": False, "notes": FILLER * 20}


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (json.dumps(RECORD), "order=ORD-4471 status=cancelled refunded=false]"),
        (json.dumps({"data": RECORD}, indent=2), "status=cancelled refunded=false]"),
        (str(RECORD), "order=ORD-4471 status=cancelled refunded=False]"),
        (json.dumps({"state": "on hold", "rows": ORDERS[:9]}), 'state="on hold"'),
        (f"Order: ORD-4471\nStatus: cancelled\n{FILLER * 20}", "Order=ORD-4471 Status=cancelled"),
        (f"Order(status='cancelled', notes='{FILLER * 20}')", "status=cancelled"),
        (f"<a><status>cancelled</status><notes>{FILLER * 20}</notes></a>", "status=cancelled"),
        (f"Found:\n```json\n{json.dumps(RECORD)}\n```", "status=cancelled refunded=false"),
        (json.dumps({"type": "text", "text": json.dumps(RECORD)}), "status=cancelled"),
        (json.dumps({"status": "error", "rows": ORDERS[:9]}), "status=error"),
        (json.dumps({"payment": {"status": "failed"}, "order": RECORD}), "payment.status=failed"),
        (f"Go.\nERROR: it is locked\n{FILLER * 20}\nSee the page on errors", "ERROR: it is locked"),
        (f"The account is frozen. {FILLER * 20}", "The account is frozen."),
        (json.dumps({"notes": FILLER * 20, "message": "退款失败"}), "message=退款失败"),
        (json.dumps({"log": f"{FILLER * 20}\nвозврат отклонён"}), "возврат отклонён"),
        (f"{FILLER * 9}\nZahlung abgelehnt.\n{FILLER * 9}", "Zahlung abgelehnt."),
    ],
    ids=range(16),
)
def test_a_record_keeps_its_fields_and_a_text_its_verdict(text, kept):
    shorter = old_result(text)
    assert kept in shorter and len(shorter) < 400


@pytest.mark.parametrize(
    "text",
    [
        f"Deployed web-7.\n{FILLER * 20}\nTip: if you see permission denied, run as root.",
        f"{FILLER * 20}\nRetry when the request is denied.",
        f"{FILLER * 20}\n    raise PermissionError('denied')",
        json.dumps({"status": "sent", "body": f"Your claim was denied. {FILLER * 20}"}),
        f"{FILLER * 20}\ntest_is_denied passed\n  ✓ is denied at night",
        json.dumps([*ORDERS[:12], {"order": "ORD-1", "status": "denied"}]),
    ],
    ids=range(6),
)
def test_a_failure_that_is_only_mentioned_is_not_quoted(text):
    assert "denied" not in re.sub(MARK, "", old_result(text))


@pytest.mark.parametrize("wrap", [list, lambda rows: {"count": 2000, "data": {"rows": rows}}])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_huge_list_keeps_whole_records_and_stays_json(wrap, indent):
    shorter = json.loads(as_latest(chat, json.dumps(wrap(ORDERS), indent=indent))[-1]["content"])
    rows = shorter if isinstance(shorter, list) else shorter["data"]["rows"]
    [gap] = [each for each in rows if each not in ORDERS]
    assert f"held {2001 - len(rows)} of 2000 records" in gap
    assert (rows[0], rows[-1]) == (ORDERS[0], ORDERS[-1])


@pytest.mark.parametrize(
    "value",
    [
        [*range(9000)],
        {"a": ORDERS[:500], "b": ORDERS[500:900], "log": FILLER * 300},
        [{"text": FILLER * 300}] * 3,
        {f"day {n}": FILLER for n in range(900)},
    ],
    ids=range(4),
)
def test_any_huge_json_stays_json(value):
    shorter = as_latest(chat, json.dumps(value))[-1]["content"]
    assert type(json.loads(shorter)) is type(value) and re.search(MARK, shorter)


@pytest.mark.parametrize("line", [json.dumps, lambda row: f"{row['order']},held, by hand"])
def test_a_huge_table_keeps_whole_lines(line):
    lines = [*map(line, ORDERS)]
    kept = as_latest(chat, "\n".join(lines))[-1]["content"].splitlines()
    [gap] = [each for each in kept if each not in lines]
    assert re.fullmatch(MARK, gap) and len(gap) < len("".join(kept)) / 5


LONG = FILLER * 900


@pytest.mark.parametrize(
    ("write", "blocks"),
    [
        (anthropic, [{"type": "document", "source": {"type": "text", "data": LONG}}]),
        (anthropic, [{"type": "search_result", "content": [{"type": "text", "text": LONG}]}]),
        (anthropic, [{"type": "text", "text": json.dumps(each)} for each in ORDERS]),
        (responses, [{"type": "input_text", "text": json.dumps(each)} for each in ORDERS]),
        (chat, [{"type": "resource", "resource": {"uri": "a", "text": LONG}}]),
        (gemini, ORDERS),
    ],
    ids=range(6),
)
def test_a_huge_result_in_any_block_is_cut_and_keeps_its_kind_of_block(write, blocks):
    text = json.dumps(as_latest(write, blocks))
    assert re.search(MARK, text) and blocks[0].get("type", "") in text


@pytest.mark.parametrize(
    ("file", "left"),
    [
        (LONG.encode(), rf"The parcel .*{MARK}.* at all\."),
        (b"%PDF", r"\[file of \d+ tokens removed\]"),
    ],
    ids=["text", "pdf"],
)
def test_a_huge_file_in_a_result_is_cut_or_gives_way_to_a_mark(file, left):
    data = bedrock([("user", "Go."), ("tools", [("a", {}, "")])])
    result = data["messages"][-1]["content"][0]["toolResult"]
    result["content"] = [{"document": {"source": {"bytes": file}}}]
    [block] = fit_transcript(data, 900).data["messages"][-1]["content"][0]["toolResult"]["content"]
    assert re.fullmatch(left, block["text"]), block["text"][-99:]


def test_the_output_of_geminis_own_code_is_cut():
    data = gemini([("user", "Go."), ("reply", "I ran it."), ("user", "And?")])
    data["contents"][1]["parts"].append({"codeExecutionResult": {"outcome": "OK", "output": LONG}})
    ran = fit_transcript(data, 900).data["contents"][1]["parts"][1]["codeExecutionResult"]
    assert ran["outcome"] == "OK" and re.search(MARK, ran["output"])
