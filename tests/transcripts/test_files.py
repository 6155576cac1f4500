import json
import os
import pickle
import subprocess
import sys

import pytest

from support import ROOT
from transcripts.writers import chat, chat_body, shop
from whatfits import TranscriptError, fit_transcript, load_transcript
from whatfits.transcripts.conversations import find_conversations

DATA = chat_body([*shop(), ("user", "还有呢？ 😀 ``` \u2028")])
TEXT = json.dumps(DATA, indent=2, ensure_ascii=False)
LINES = "\n".join(json.dumps(each, ensure_ascii=False) for each in DATA["messages"])


@pytest.mark.parametrize(
    ("text", "data"), [(TEXT, DATA), (LINES, DATA["messages"])], ids=["json", "lines"]
)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: "\ufeff" + text,
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: "\n\n" + text.replace("\n", "\n \n") + "\n\n",
        lambda text: f"```json\n{text}\n```\n",
        lambda text: f"\r\n~~~\r\n{text}\r\n~~~".encode("utf-16"),
        lambda text: f"```{text}```",
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(text, data, save):
    assert load_transcript(save(text)).data == data


def test_one_line_of_json_lines_is_one_message():
    file = load_transcript('{"role": "user", "content": "Hi"}\n')
    assert file.dump(fit_transcript(file.data, 50).data) == '{"role": "user", "content": "Hi"}\n'


def test_a_lone_surrogate_is_written_back_as_an_escape():
    file = load_transcript(rb'[{"role": "user", "content": "\ud83d \\ud83d"}]')
    assert json.loads(file.dump(file.data).encode()) == [
        {"role": "user", "content": "\ud83d \\ud83d"}
    ]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('[\n {"role": "user",\n  "content":', "line 3, column 13"),
        ('```json\n{"role": "user"}\n{"role": ]\n```', "line 3 .* column 10"),
        ("[{'role': 'user',\n 'content': 'cut o", "Python is broken or cut off at line 2"),
        (b" " * (20 * 2**20 + 1), "over the limit of 20 MB"),
        ('["' + "字" * 7 * 2**20 + '"]', "over the limit of 20 MB"),
        ("[" * 101 + "]" * 101, "more than 100 levels"),
        (b"[\xff]", "not UTF-8"),
        ("```\n```", "it is empty"),
        ("\n[10:32] Ann: hello", "not JSON: line 2"),
        ('{"prompt": "Hi"}', "no messages were found"),
        ('[{"role": "user"}, {"content": "Hi"}]', "message 1 is not an object with “role”"),
        ('[{"role": "user"}, "Hi"]', "message 1 is not an object"),
        ('[{"role": "user", "role": "tool"}]', "“role” is given twice"),
        ("[]", "list of messages is empty"),
        ('{"model": "m", "messages": []}', "list of messages is empty"),
        (b"\x89PNG\r\n\x1a\n\0", "it is an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "it is an image"),
        ("data:image/webp;base64,UklG", "it is an image"),
        (b"%PDF-1.7\n\xe2", "it is a PDF file"),
        ('{"type": "error", "error": {"message": "Overloaded"}}', "an error .* “Overloaded”"),
        ('[{"error": {"code": 429, "message": "Quota"}}]', "an error .* “Quota”"),
        ('{"message": "Too many tokens"}', "an error .* “Too many tokens”"),
        ("Error code: 400 - {'error': {'message': 'Too long'}}", "an error .* “Too long”"),
        ('{"role": "user"}\n\n{"error": "Down"}', "line 3 is an error .* “Down”"),
        ('[{"source": "user", "action": "message"}]', "These are read: .*Claude Code"),
        ("[{'a': [" + "0," * 130_000 + "]}]", "printed Python is limited"),
        ("[{'a': # it's\n[" + "0," * 130_000 + "]}]", "printed Python is limited"),
        ("[{'a': '" + "a" * 5 * 2**20 + "'}]", "printed Python is limited"),
        ("[{'a':\nf'" + "{a}" * 9 + "'}]", "line 2 has code"),
    ],
    ids=range(29),
)
def test_what_cannot_be_read_is_refused_with_its_cause(source, message):
    with pytest.raises(TranscriptError, match=message) as caught:
        fit_transcript(load_transcript(source).data, 100)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("number", [1, 3, 5])
def test_a_line_that_is_cut_anywhere_is_the_one_that_is_named(number):
    line = '{"role": "user", "content": [{"type": "text", "text": "还有 [{\\"a\\": 1}]"}]}'.encode()
    for length in range(1, len(line)):
        lines = [line] * 5
        lines[number - 1] = line[:length]
        with pytest.raises(TranscriptError, match=f"^line {number} .*is cut off"):
            load_transcript(b"\r\n".join(lines))


def test_lines_of_python_are_not_taken_for_broken_json():
    assert len(load_transcript('{"role": "user", "content": None}\n' * 3).data) == 3


def test_an_empty_history_can_still_be_fitted():
    assert fit_transcript([], 50).data == []


def test_parsed_data_has_the_same_depth_limit():
    def nested(levels):
        return json.loads(
            '[{"role": "user", "x": ' + "[" * (levels - 2) + "]" * (levels - 2) + "}]"
        )

    loop = []
    loop += [loop, loop]
    assert fit_transcript(nested(100), 50).data == nested(100)
    for data, message in [
        (nested(101), "more than 100 levels"),
        (loop, "more than 100 levels"),
        (TEXT, "Use load_transcript"),
    ]:
        with pytest.raises(TranscriptError, match=message):
            fit_transcript(data, 50)


def pack(*arguments, input=b""):
    command = [sys.executable, "-m", "whatfits", "pack", *map(str, arguments)]
    # A terminal that is not UTF-8 must not change what is written.
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "py"), "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, input=input, capture_output=True, env=environment)
    return done.returncode, done.stdout, done.stderr.decode("cp1252").splitlines()


def test_the_command_writes_the_request_and_a_summary(tmp_path):
    (tmp_path / "a.json").write_text(TEXT, encoding="utf-16")
    code, output, (summary,) = pack(tmp_path / "a.json", "--window", "1,000", "--reserve", 200)
    fitted = fit_transcript(DATA, 800, stable=False)
    assert (code, json.loads(output)) == (0, fitted.data)
    assert f"{fitted.original_tokens:,} -> {fitted.used_tokens} of 800 usable" in summary


def test_the_command_reads_standard_input_and_takes_a_counter_and_pins():
    data = chat(shop())[:-2]
    del data[2]
    lines = "\n".join(map(json.dumps, data)).encode()
    options = "--window", 700, "--counter", "words", "--pin", 6, "--explain"
    code, output, said = pack("-", *options, input=lines)
    assert code == 0 and data[6] in map(json.loads, output.splitlines())
    assert said[6] == "6: required (pinned)" and "(words)" in said[-2]
    assert "already invalid: message 2 is a tool result without its call" in said[-1]


@pytest.mark.parametrize(
    "fields",
    [
        {"max_tokens": 300},
        {"max_tokens": None, "max_completion_tokens": 300},
        {"max_output_tokens": 300.0},
        {"generationConfig": {"maxOutputTokens": 300}},
        {"config": {"max_output_tokens": 300}},
        {"inferenceConfig": {"maxTokens": 300}},
        {"gen_ai.request.max_tokens": "300"},
        {"llm.invocation_parameters": '{"max_tokens": 300}'},
    ],
)
def test_a_requests_limit_on_its_answer_is_found_in_every_spelling(fields):
    (found,) = find_conversations({"messages": DATA["messages"], **fields})
    assert found.max_tokens == 300


def test_the_command_reserves_the_requests_own_max_tokens_unless_told_otherwise():
    body = json.dumps(DATA | {"max_tokens": 300}).encode()
    assert "of 700 usable" in pack("-", "--window", 1000, input=body)[2][0]
    assert "of 1,000 usable" in pack("-", "--window", 1000, "--reserve", 0, input=body)[2][0]
    code, _, (line,) = pack("-", "--window", 300, input=body)
    assert code != 0 and "own max_tokens of 300 leaves nothing" in line


def test_the_command_cuts_stably_when_asked():
    code, output, _ = pack("-", "--window", 900, "--stable", input=TEXT.encode())
    stable = fit_transcript(DATA, 900, stable=True).data
    assert (
        code == 0 and json.loads(output) == stable != fit_transcript(DATA, 900, stable=False).data
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json", "--window", 9], "missing.json: No such file"),
        (["-", "--window", 9], "standard input: the required items need"),
        (["-", "--window", 0], "--window must be at least 1"),
        (["-", "--window", "8k"], "not a whole number"),
        (["-", "--window", 9, "--reserve", 9], "leaves nothing"),
        (["-", "--window", 9, "--counter", "gpt"], "o200k_base"),
        (["-"], "--window"),
    ],
)
def test_the_command_fails_with_one_line(arguments, message):
    code, output, (line,) = pack(*arguments, input=TEXT.encode())
    assert code != 0 and output == b"" and message in line
