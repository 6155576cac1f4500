import base64
import json
import struct
from datetime import date

import pytest

from support import exact_counter
from transcripts.writers import FILLER, SCHEMA, anthropic, bedrock, chat, chat_body, langchain, shop
from whatfits import count_by_script, fit_transcript, keep_identifiers
from whatfits.core.text.identifiers import find_identifiers
from whatfits.transcripts.conversations import find_conversations, read_conversation
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.loop import uncut_calls
from whatfits.transcripts.review import review, tokens_by_kind

BLOB = base64.b64encode(bytes(range(256)) * 400).decode()


def size(data, counter=count_by_script):
    return fit_transcript(data, 10**9, counter=counter).used_tokens


def user(*blocks):
    return [{"role": "user", "content": list(blocks)}]


def png(width, height):
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height)


def image_block(width, height):
    data = base64.b64encode(png(width, height)).decode()
    return {"type": "image", "source": {"type": "base64", "data": data}}


def fitter(data):
    return Fitter(read_conversation(find_conversations(data)[0]), count_by_script)


def test_messages_are_counted_as_in_openais_cookbook():
    data = [{"role": "system", "content": "Hi"}, {"role": "user", "name": "ann", "content": "Yo!"}]
    assert size(data, len) == (3 + 6 + 2) + (3 + 4 + 3 + 1 + 3) + 3


def test_schemas_and_arguments_are_counted():
    bare = chat(shop(1))
    assert size(chat_body(shop(1)), len) - size(bare, len) > len(str(SCHEMA))
    longer = chat(shop(1))
    longer[2]["tool_calls"][0]["function"]["arguments"] += " " * 500
    assert size(longer, len) - size(bare, len) == 500


def test_anthropics_own_tool_prompt_is_allowed_for():
    data = anthropic(shop(0))
    assert size(data | {"tools": [{"name": "a", "input_schema": {}}]}) - size(data) > 350


@pytest.mark.parametrize(("model", "prompt"), [({}, 450), ({"modelId": "nova-pro"}, 350)])
def test_bedrocks_tools_are_counted_with_a_prompt_even_if_no_model_is_named(model, prompt):
    tool = {"toolSpec": {"name": "find", "description": FILLER, "inputSchema": {"json": SCHEMA}}}
    data = bedrock(shop(1)) | {"toolConfig": {"tools": [tool]}}
    added = size(data | model, len) - size(bedrock(shop(1)), len)
    assert added == 3 + len(json.dumps(tool, separators=(",", ":"))) + prompt


def test_openais_models_read_a_tool_as_a_signature_with_all_its_words():
    data = chat_body(shop(0))
    assert size(data | {"model": "gpt-4o"}) < size(data)
    before = size(data | {"model": "gpt-4o"}, len)
    order = {"type": "string", "description": FILLER}
    data["tools"][0]["function"]["parameters"] = SCHEMA | {"properties": {"order": order}}
    assert size(data | {"model": "gpt-4o"}, len) - before == len(FILLER) + 1


def test_only_older_gemini_models_read_a_tool_as_a_signature():
    tools = [{"functionDeclarations": [{"name": "find", "parameters": SCHEMA}]}]
    data = {"contents": [{"parts": [{"text": "Hi"}]}], "tools": tools}
    older, newer = (size(data | {"model": f"gemini-{each}-flash"}) for each in ("2.0", "2.5"))
    assert older < newer == size(data)


def test_a_call_that_langchain_holds_three_times_is_counted_once():
    data = langchain(shop(1))
    once = size(data)
    data[2]["content"] = [{"type": "tool_use", "id": "call_0", "name": "find", "input": {"a": 1}}]
    assert size(data) == once
    del data[2]["additional_kwargs"]
    assert size(data) == once


@pytest.mark.parametrize(
    "block",
    [
        {"type": "input_audio", "input_audio": {"data": BLOB, "format": "wav"}},
        {"type": "file", "file": {"file_data": f"data:application/pdf;base64,{BLOB}"}},
        {"type": "document", "source": {"type": "base64", "data": BLOB}},
        {"type": "redacted_thinking", "data": BLOB},
        {"type": "reasoning", "encrypted_content": BLOB},
        {"type": "web_search_tool_result", "content": [{"encrypted_content": BLOB}]},
        {"type": "not_invented_yet", "payload": BLOB},
        {"type": "built_in_python", "bytes": BLOB.encode(), "day": date(2026, 3, 1)},
    ],
)
def test_a_blob_is_not_counted_as_text_and_the_gap_is_admitted(block):
    fitted = fit_transcript(user(block), 60)
    assert fitted.data == user(block) and [each.code for each in fitted.warnings] == ["uncounted"]


@pytest.mark.parametrize(
    ("header", "tokens"),
    [
        (png(280, 57), 10 * 3),
        (b"GIF89a" + struct.pack("<HH", 28, 29), 1 * 2),
        (b"\xff\xd8\xff\xe0\0\4ab\xff\xc0\0\x11\x08" + struct.pack(">HH", 56, 84), 2 * 3),
        (b"RIFF\0\0\0\0WEBPVP8X" + bytes(8) + b"\x37\0\0\x53\0\0", 2 * 3),
    ],
)
def test_an_images_size_is_read_from_its_header(header, tokens):
    data = base64.b64encode(header + bytes(200_000)).decode()
    block = {"type": "image", "source": {"type": "base64", "data": data}}
    assert size(user(block), len) - size(user(), len) == tokens


@pytest.mark.parametrize(
    ("model", "pixels", "detail", "tokens"),
    [
        ("claude-opus-4-8", (1920, 1080), None, 2691),
        ("claude-sonnet-5", (4000, 3000), None, 4784),
        ("claude-sonnet-4-5", (1920, 1080), None, 1568),
        ("gpt-4o", (1024, 1024), "high", 765),
        ("gpt-4o", (2048, 4096), "high", 1105),
        ("gpt-4o", (2048, 4096), "low", 85),
        ("gpt-4.1-mini", (1024, 1024), None, 1659),
        ("gpt-5.5", (1920, 1080), None, 2448),
        (None, (1280, 720), None, 1104),
        ("gemini-2.0-flash", (300, 300), None, 258),
    ],
)
def test_an_image_costs_by_its_models_formula(model, pixels, detail, tokens):
    url = f"data:image/png;base64,{base64.b64encode(png(*pixels)).decode()}"
    for block in (
        {"type": "image_url", "image_url": {"url": url, "detail": detail}},
        {"type": "input_image", "image_url": url, "detail": detail},
    ):
        assert size({"model": model, "messages": user(block)}, len) - size(user(), len) == tokens


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (user({"type": "image_url", "image_url": {"url": "https://a.example/a.png"}}), "uncounted"),
        (
            user({"type": "document", "source": {"type": "url", "url": "https://a.example"}}),
            "uncounted",
        ),
        (user({"type": "document", "source": {"type": "file", "file_id": "f1"}}), "uncounted"),
        (user({"type": "input_file", "file_id": "f1"}), "uncounted"),
        (user({"type": "file", "file": {"file_id": "f1"}}), "uncounted"),
        ([{"role": "user", "parts": [{"fileData": {"fileUri": "gs://a"}}]}], "uncounted"),
        ({"input": [{"type": "item_reference", "id": "m1"}]}, "uncounted"),
        ({"input": "Hi", "previous_response_id": "r1"}, "stored_context"),
        ({"contents": [{"parts": [{"text": "Hi"}]}], "cachedContent": "c/1"}, "stored_context"),
    ],
)
def test_what_is_only_linked_to_is_warned_of(data, code):
    assert [each.code for each in fit_transcript(data, 10**9).warnings] == [code]


@pytest.mark.parametrize(
    ("file", "least", "most"),
    [
        ((FILLER * 100).encode(), 1500, 2200),
        (b"%PDF-1.4" + b"<< /Type /Page >>\n" * 30 + b"<< /Type /Pages >>", 75_000, 75_100),
    ],
    ids=["text", "pdf"],
)
def test_an_attached_file_is_estimated_from_its_data(file, least, most):
    source = {"type": "base64", "data": base64.b64encode(file).decode()}
    assert least < size(user({"type": "document", "source": source})) < most


def test_data_with_dates_for_keys_and_base64_in_a_result_are_counted():
    result = {date(2026, 3, 1): FILLER * 50, "scan": BLOB}
    assert size(chat([("tools", [("a", {}, result)])])) > count_by_script(FILLER * 50 + BLOB)


def test_a_deferred_tool_costs_nothing_until_a_result_loads_it():
    data = anthropic(shop(1)) | {"tools": [{"name": "find", "input_schema": {}}]}
    before = size(data)
    data["tools"].append({"name": "pay", "description": FILLER * 20, "defer_loading": True})
    assert size(data) == before
    data["messages"][2]["content"][0]["content"] = [{"type": "tool_reference", "tool_name": "pay"}]
    loaded = size(data)
    data["tools"].pop()
    assert loaded - size(data) > count_by_script(FILLER * 20)


@pytest.mark.parametrize("call_id", ["s1", None])
def test_the_tools_that_a_search_found_are_counted(call_id):
    tools = [{"type": "function", "name": "pay", "description": FILLER * 20}]
    search = {"type": "tool_search_call", "call_id": call_id, "arguments": {"q": "pay"}}
    items = [
        *user("Pay."),
        search,
        {"type": "tool_search_output", "call_id": call_id, "tools": tools},
    ]
    fitted = fit_transcript({"input": items}, 10**9)
    assert fitted.used_tokens > count_by_script(FILLER * 20) and not fitted.warnings


@pytest.mark.parametrize("name", ["reasoning", "thinking"])
def test_reasoning_costs_the_same_under_any_name_and_once_under_two(name):
    def with_thoughts(*names):
        return [
            *chat(shop(0)),
            {"role": "assistant", "content": "A"} | dict.fromkeys(names, FILLER),
        ]

    once = size(with_thoughts("reasoning_content"))
    assert size(with_thoughts(name)) == size(with_thoughts(name, "reasoning_content")) == once
    assert once - size(with_thoughts()) == count_by_script(FILLER)


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ({"role": "user", "text": FILLER}, "text"),
        ({"role": "user", "contnet": "x" * 400}, "contnet"),
        ({"role": "user", "Content": "字" * 20}, "Content"),
        ({"role": "user", "parts": [{"text": FILLER}]}, "parts"),
        ({"role": "user", "content": "Hi", "context": {"page": [FILLER]}}, "context"),
        ({"role": "user", "content": [{"type": "text", "value": FILLER}]}, "value"),
        ({"role": "user", "content": [{"type": "text", "text": "Hi", "more": FILLER}]}, "more"),
    ],
)
def test_text_under_an_unknown_name_is_counted_and_warned_of(message, name):
    fitted = fit_transcript([*chat(shop(1)), message], 10**9)
    assert fitted.decisions[-1].cost >= 4 + count_by_script(FILLER)
    assert [(each.code, each.values["name"]) for each in fitted.warnings] == [
        ("unknown_text", name)
    ]


def test_so_is_a_requests_own_and_bookkeeping_is_not():
    data = chat_body(shop(1))
    before = size(data)
    data["messages"][1] |= {
        "created_at": "2026-03-01 09:30",
        "metadata": {"a": FILLER},
        "ok": "yes",
    }
    assert size(data) == before and not fit_transcript(data, 999).warnings
    fitted = fit_transcript(data | {"system_prompt": FILLER}, 999)
    assert fitted.used_tokens > before + count_by_script(FILLER)
    assert [each.code for each in fitted.warnings] == ["unknown_field"]


@pytest.fixture
def o200k_base():
    return exact_counter()


@pytest.mark.parametrize(
    "text",
    [
        "我上周买的电饭煲到现在还没有送到，请帮我查一下包裹卡在哪里，实在不行就退款吧。",
        "先週注文した炊飯器がまだ届きません。荷物がどこにあるのか調べていただけますか。",
    ],
)
def test_the_default_does_not_undercount_chinese_or_japanese(o200k_base, text):
    assert 0.9 < size(user(text * 9)) / size(user(text * 9), o200k_base) < 1.5


def test_an_exact_counter_takes_special_tokens_and_lone_surrogates_as_text(o200k_base):
    data = chat([*shop(2), ("tools", [("z", {}, "<|endoftext|> \ud83d <|im_start|>" * 99)])])
    fitted = fit_transcript(data, 400, counter=o200k_base)
    assert size(fitted.data, o200k_base) == fitted.used_tokens <= 400
    assert fitted.data[-1]["content"].startswith("<|endoftext|> \ud83d")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("任务job_17在30秒后超时，日志见/var/log/a.log。", "…job_17… 30… /var/log/a.log…"),
        ("注文はＡ１２です", "…Ａ１２…"),
        ("It covers 3 m² or so… and job_1… went on", "…3 m²… job_1…"),
    ],
)
def test_keep_identifiers_finds_ids_in_unspaced_text(text, kept):
    assert keep_identifiers(text) == kept


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Nothing here, and no-one: not_this.", []),
        ("See (#W2378156), **v1.2** or `a/b`. ENOENT!", ["#W2378156", "v1.2", "a/b", "ENOENT"]),
        ('{"order_id":"A-1","n":[2,2,30],"at":"12 Mill Lane"}', ["A-1", "2", "30", "12 Mill Lane"]),
        (r'{"log": "up\nERR-5\t\"C:\\new\" \u8ba2X9"}', ["ERR-5", r"C:\\new", "X9"]),
        ("id,sum\n17,ORD-2,cus_NffrFe,setup.py", ["17", "ORD-2", "cus_NffrFe", "setup.py"]),
        ("订单A-17已退款，共1,280.50元。", ["A-17", "1,280.50"]),
        ("a.py\n" + "".join(f"{n}:    x = 7\n" for n in range(41, 60)), ["a.py", "7"]),
        (f"{BLOB} R2", ["R2"]),
        (r"[INFO] saved C:\new\table.csv", ["INFO", r"C:\new\table.csv"]),
        ("\x1b[1;31mFAILED\x1b[0m tests/a.py", ["FAILED", "tests/a.py"]),
    ],
    ids=range(10),
)
def test_what_counts_as_an_identifier(text, found):
    assert find_identifiers(text) == found


def test_the_kinds_add_up_and_each_call_is_sent_all_that_came_before():
    data = chat_body(shop(2))
    kinds = tokens_by_kind(fitter(data))
    assert sum(kinds.values()) == size(data) and next(iter(kinds)) == "result"
    prefixes = [data | {"messages": data["messages"][:n]} for n in (2, 4, 6, 8, 10)]
    assert [call.tokens for call in uncut_calls(fitter(data))] == [size(each) for each in prefixes]


def test_what_the_vendors_counts_add_is_a_kind_of_its_own():
    data = chat(shop(2))
    kinds = tokens_by_kind(fitter(data))
    data[2]["usage"] = {"input_tokens": size(data[:2]) + 700}
    assert tokens_by_kind(fitter(data)) == kinds | {"correction": 700}


def test_findings_name_the_waste_and_a_clean_transcript_has_none():
    data = chat_body(shop(3))
    assert review(fitter(data)) == []
    messages = data["messages"]
    messages[0]["content"] += " It is now 2026-03-01T09:30:05Z."
    messages[3]["content"] = FILLER * 100
    messages[11]["content"] = messages[7]["content"]
    data["tools"].append({"type": "function", "function": {"name": "refund", "parameters": {}}})
    found = {each.code: each.values for each in review(fitter(data))}
    assert found["huge_result"]["index"] == 3
    assert (found["repeated"]["index"], found["repeated"]["other"]) == (11, 7)
    assert found["unused_tools"]["names"] == "refund"
    assert found["timestamp"] == {"text": "2026-03-01T09:30:05"}
