import json
import os
import pickle
import subprocess
import sys

import pytest

from support import ROOT
from transcripts.writers import chat, chat_body, shop
from whatfits import TranscriptError, fit_transcript, load_transcript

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
        ('```json\n{"role": "user"}\n{"role": ]\n```', "line 3, column 10"),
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
    ],
    ids=range(13),
)
def test_what_cannot_be_read_is_refused_with_its_cause(source, message):
    with pytest.raises(TranscriptError, match=message) as caught:
        fit_transcript(load_transcript(source).data, 100)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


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
    fitted = fit_transcript(DATA, 800)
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


def test_the_command_cuts_stably_when_asked():
    code, output, _ = pack("-", "--window", 900, "--stable", input=TEXT.encode())
    stable = fit_transcript(DATA, 900, stable=True).data
    assert code == 0 and json.loads(output) == stable != fit_transcript(DATA, 900).data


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
