"""Requests inside other things: logs, traces, exports, code and commands."""

import io
import json
import pprint
import shlex
import zipfile

import pytest

from transcripts import writers
from transcripts.writers import FILLER, SYSTEM, anthropic, chat, chatgpt_export, shop
from whatfits import TranscriptError, fit_transcript, load_transcript

MESSAGES = chat([*shop(4), ("reply", "It's “here” \\ 订单 😀"), ("user", "Thanks!")])
BODY = {"model": "m", "stream": False, "messages": MESSAGES}
JSON = json.dumps(BODY, ensure_ascii=False)
WINDOW = 500


def size(data):
    return fit_transcript(data, 10**9).used_tokens


def codes(data):
    return [each.code for each in fit_transcript(data, 10**9).warnings]


def har(messages, tokens=0):
    usage = {"input_tokens": 1, "cache_read_input_tokens": tokens - 1} if tokens else {}
    events = f"event: a\ndata: {json.dumps({'message': {'usage': usage}})}\n\ndata: [DONE]"
    call = {"request": {"postData": {"text": json.dumps({"messages": messages})}}}
    other = {"request": {"postData": {"text": '{"items": [{"from": "a", "role": "admin"}]}'}}}
    return {
        "log": {
            "entries": [{"request": {}}, call | {"response": {"content": {"text": events}}}, other]
        }
    }


def langfuse(messages, tokens=0):
    text = json.dumps(messages)
    call = {"type": "GENERATION", "input": text, "output": text, "usageDetails": {"input": tokens}}
    call["metadata"] = {"attributes": {"copy": "[]"}}
    return {"input": '{"question": "Hi"}', "observations": [{"type": "TOOL", "input": None}, call]}


def observations(messages, tokens=0):
    return langfuse(messages, tokens)["observations"]


def span(messages, tokens=0):
    attributes = {
        "gen_ai.input.messages": json.dumps(messages),
        "gen_ai.usage.input_tokens": tokens,
    }
    return {"name": "chat m", "attributes": attributes}


def otlp(messages, tokens=0):
    attributes = [
        {"key": "gen_ai.input.messages", "value": {"stringValue": json.dumps(messages)}},
        {"key": "gen_ai.usage.input_tokens", "value": {"intValue": str(tokens)}},
    ]
    return {"resourceSpans": [{"scopeSpans": [{"spans": [{"attributes": attributes}]}]}]}


def numbered_span(messages, tokens=0):
    def flat(value, name):
        if not isinstance(value, dict | list):
            return {} if value is None else {name: value}
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for step, each in pairs for k, v in flat(each, f"{name}.{step}").items()}

    return {"attributes": {"gen_ai.usage.prompt_tokens": tokens} | flat(messages, "gen_ai.prompt")}


def encoded(messages, tokens=0):
    return {"messages": json.dumps(messages), "usage": {"prompt_tokens": tokens}}


RECORDINGS = [encoded, har, langfuse, observations, span, otlp, numbered_span]


@pytest.mark.parametrize("record", RECORDINGS)
def test_a_request_is_fitted_where_it_lies(record):
    fitted, alone = fit_transcript(record(MESSAGES), WINDOW), fit_transcript(MESSAGES, WINDOW)
    assert (fitted.decisions, fitted.format, fitted.warnings) == (
        alone.decisions,
        "openai-chat",
        (),
    )
    # A response is left as it was.
    assert json.dumps(fitted.data).count("[shortened") == json.dumps(alone.data).count("[shortened")
    assert size(fitted.data) == alone.used_tokens
    assert fit_transcript(record(MESSAGES), 10**6).data == record(MESSAGES)


@pytest.mark.parametrize("record", RECORDINGS)
def test_a_count_that_is_a_quarter_off_the_vendors_is_warned_of(record):
    ours = size(MESSAGES)
    assert codes(record(MESSAGES, int(ours * 1.3))) == []
    assert (
        codes(record(MESSAGES, int(ours * 1.4)))
        == codes(record(MESSAGES, ours // 2))
        == ["vendor_count"]
    )


def test_each_request_of_a_recording_is_found_once():
    data = langfuse(MESSAGES)
    data["observations"][1]["metadata"]["attributes"]["gen_ai.input.messages"] = json.dumps(
        MESSAGES
    )
    data["observations"] += observations(MESSAGES[:2])
    assert [each.key for each in fit_transcript(data, WINDOW).decisions][-3:] == [
        "0:19",
        "1:0",
        "1:1",
    ]


def test_a_recorded_request_whose_input_is_a_text_is_read_as_the_bare_body_is():
    body = {"model": "gpt-5", "instructions": SYSTEM, "input": "Name a river."}
    bodies = {"model": "text-embedding-3-small", "input": "A river."}, body
    entries = [{"request": {"postData": {"text": json.dumps(each)}}} for each in bodies]
    fitted, bare = fit_transcript({"log": {"entries": entries}}, 500), fit_transcript(body, 500)
    assert (fitted.decisions, fitted.format) == (bare.decisions, "openai-responses")
    assert fitted.data == {"log": {"entries": entries}}


def test_a_spans_instructions_and_tools_are_counted():
    data = span(writers.opentelemetry(shop(1)))
    data["attributes"]["gen_ai.system_instructions"] = json.dumps(
        [{"type": "text", "content": SYSTEM}]
    )
    data["attributes"]["gen_ai.tool.definitions"] = [{"name": "find"}]
    keys = [each.key for each in fit_transcript(data, 999).decisions]
    assert keys[:3] == ["gen_ai.tool.definitions", "gen_ai.system_instructions", "0"]


def test_a_logs_own_counts_are_compared_too():
    claude, codex = writers.claude_code(shop(1)), writers.codex(shop(1))
    gemini, pydantic = writers.gemini_cli(shop(1)), writers.pydantic_ai(shop(1))
    claude[2]["message"]["usage"] = pydantic[1]["usage"] = {"input_tokens": 9000}
    gemini["messages"][1]["tokens"] = {"input": 9000}
    info = {"last_token_usage": {"input_tokens": 9000}}
    codex.append({"type": "event_msg", "payload": {"type": "token_count", "info": info}})
    assert [codes(each) for each in (claude, codex, gemini, pydantic)] == [["vendor_count"]] * 4


@pytest.mark.parametrize(
    "kept",
    [
        {"preservedSegment": {"headUuid": "u2", "tailUuid": "u9"}},
        {"preservedMessages": {"uuids": [f"u{n}" for n in range(2, 10)]}},
    ],
)
def test_what_claude_code_preserved_through_a_compaction_is_counted(kept):
    lines = writers.claude_code(shop(2))
    summary = {
        "type": "user",
        "isCompactSummary": True,
        "message": {"role": "user", "content": "So."},
    }
    data = [
        *lines,
        {"type": "system", "subtype": "compact_boundary", "compactMetadata": kept},
        summary,
    ]
    assert size(data) == size([*lines[2:], summary])
    fitted = fit_transcript(data, 110)
    assert '"u2"' not in json.dumps(fitted.data) and size(fitted.data) == fitted.used_tokens


def test_a_codex_compaction_replaces_what_came_before():
    history = [
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": FILLER}]}
    ]
    compacted = {"type": "compacted", "payload": {"message": "", "replacement_history": history}}
    head, *rest = writers.codex(shop(3))
    assert (
        size([head, *rest, compacted, *rest])
        == size([head, compacted, *rest])
        > size([head, *rest])
    )


def test_gemini_clis_lines_count_each_message_once_and_not_what_was_undone():
    messages = writers.gemini_cli(shop(4))["messages"]
    undone = [{"id": "x", "type": "user", "content": FILLER}, {"$rewindTo": "x"}]
    lines = [{"sessionId": "s", "projectHash": "p"}, *undone]
    for each in messages:
        lines += [each | {"toolCalls": []}, {"$set": {"lastUpdated": "now"}}, each]
    assert size(lines) == size(messages)
    fitted = fit_transcript(lines, 200)
    assert size(fitted.data) == fitted.used_tokens


def test_a_chatgpt_export_is_its_last_branch_and_stays_a_tree():
    data = [chatgpt_export(shop())]
    assert fit_transcript(data, 10**6).data == data
    for window in (150, 400, 800):
        fitted = fit_transcript(data, window)
        nodes = fitted.data[0]["mapping"]
        assert (fitted.format, size(fitted.data)) == ("chatgpt-export", fitted.used_tokens)
        assert len(fitted.decisions) == len(data[0]["mapping"]) - 1 and "again" in nodes
        assert all(id in nodes[n["parent"]]["children"] for id, n in nodes.items() if id != "n0")


def test_a_claude_export_counts_attachments_and_not_abandoned_branches():
    data = writers.claude_export(shop(1))
    messages, before = data["chat_messages"], size(data)
    for n, message in enumerate(messages):
        message["parent_message_uuid"] = f"m{n - 1}"
    messages.insert(2, messages[2] | {"uuid": "abandoned"})
    assert size(data) == before
    messages[0]["attachments"] = [{"file_name": "a.txt", "extracted_content": FILLER * 10}]
    assert size(data) > before + 130


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return stream.getvalue()


def test_an_export_opens_zipped_and_split_whatever_else_is_in_it():
    first, second = chatgpt_export(shop(1)), chatgpt_export(shop(2))
    files = {"a/conversations-001.json": [second], "a/conversations-000.json": [first]}
    files |= {"shared_conversations.json": [1], "a.png": bytes(21 * 2**20)}
    assert load_transcript(zipped(files)).data == [first, second]
    assert load_transcript(io.BytesIO(zipped({"conversations.json": [first]}))).data == [first]


CURL = "curl https://api.example/v1 \\\n  -H 'x-api-key: SECRET' \\\n  "


@pytest.mark.parametrize(
    "text",
    [
        str(BODY),
        f"Out[3]:\n{BODY}",
        pprint.pformat(BODY, width=60),
        f"```python\nrequest: dict[str, Any] = {BODY!r}\n```",
        f"  const body = {JSON};\n",
        f"reply = client.create(model='m', stream=False, messages={MESSAGES!r})",
        json.dumps(BODY)[:-1] + ",}",
        json.dumps(JSON),
        json.dumps(json.dumps(json.dumps(BODY, indent=2))),
        f"{CURL}-d {shlex.quote(JSON)} --silent",
        f"{CURL}--data-raw $'" + JSON.replace("\\", "\\\\").replace("'", "\\'") + "'",
        f'{CURL}--json "' + JSON.replace("\\", "\\\\").replace('"', '\\"') + '"',
        f"{CURL}-d @- <<'EOF'\n{JSON}\nEOF\n".replace("\n", "\r\n"),
    ],
    ids=range(13),
)
def test_code_and_commands_give_the_request_in_them(text):
    assert load_transcript(text).data == BODY


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (JSON[200:], "lost its start"),
        (json.dumps(MESSAGES)[1:], "lost its start"),
        (json.dumps(anthropic(shop(1)), indent=2)[150:], "lost its start"),
        ("messages = [\n{'role': 'user', 'content': question}]", "line 2 has code"),
        ("messages = []\nmessages.append({'role': 'user'})", "line 2 has code"),
        ("[{'role': __import__('os').getcwd()}]", "line 1 has code"),
        ("[{'role': 'user', 'role': 'tool'}]", "given twice"),
        ("a = " + "[" * 150 + "]" * 150, "more than 100 levels"),
        (f"{CURL}-d '{{\"a\": ]'", "broken or cut off at line 3"),
        (f"{CURL}-d @body.json", "no JSON in quotes"),
        (f"{CURL}-d '{{", "no JSON in quotes"),
        ('[{"role": "user", "a": 1e999}]', "1e999 could not be written back"),
        (zipped({"user.json": {}}), "no conversations.json"),
        (zipped({"conversations.json": [1]})[:-9], "zip file is broken"),
        (zipped({"conversations.json": bytes(21 * 2**20)}), "over the limit of 20 MB"),
    ],
    ids=range(15),
)
def test_what_cannot_be_read_is_called_by_its_name(source, message):
    with pytest.raises(TranscriptError, match=message):
        load_transcript(source)


def test_a_long_integer_comes_back_as_it_was():
    file = load_transcript(f'[{{"role": "user", "content": "Hi", "n": {"1" * 120}}}]')
    assert "1" * 120 in file.dump(fit_transcript(file.data, 99).data)
