"""What a person said goes last, and so does the reply that they are answering."""

import json
import random

import pytest

from transcripts.test_counting_requests import image_block
from transcripts.vendors import faults
from transcripts.writers import (
    FILLER,
    FORMATS,
    anthropic,
    bedrock,
    chat,
    gemini,
    langchain,
    pydantic_ai,
    responses,
    size,
)
from whatfits import fit_transcript

RULE = "Never touch the production database."
both_ways = pytest.mark.parametrize("stable", [True, False])
main_formats = pytest.mark.parametrize(
    "write", [chat, anthropic, responses, gemini, bedrock, langchain, pydantic_ai]
)


def rounds(count, filler=10):
    return [
        ("tools", [(f"c{n}", {"n": n}, f"Record {n}. {FILLER * filler}")]) for n in range(count)
    ]


@main_formats
@both_ways
def test_the_users_messages_and_the_answered_reply_outlive_everything_else(write, stable):
    for seed in range(12):
        chance = random.Random(seed)
        script = [("user", "Hello")]
        for n in range(chance.randint(2, 6)):
            script += rounds(chance.randint(0, 5), chance.choice([2, 20, 90]))
            script += [("reply", f"Reply {n}. {FILLER * chance.randint(1, 20)}")]
            script += [("user", f"Message {n}. {FILLER * chance.choice([0, 1, 40])}".strip())]
        said = [script[-2][1], *(text for kind, text in script if kind == "user")]
        data = write([*script, *rounds(chance.randint(1, 6), 30)])
        window = int(1.6 * size([{"role": "user", "content": each} for each in said])) + 250
        fitted = fit_transcript(data, window, stable=stable)
        assert all(json.dumps(each) in json.dumps(fitted.data) for each in said), seed
        assert not fitted.warnings and faults(FORMATS[write], fitted.data, data) == []


@both_ways
def test_when_words_must_go_a_paste_is_cut_first_and_the_result_says_so(stable):
    talk = [("reply", "Yes?"), ("user", RULE), ("reply", "Noted."), ("user", FILLER * 200)]
    data = chat(
        [("user", "Hello"), *talk, ("reply", "Shall I start?"), ("user", "yes"), *rounds(2)]
    )
    fitted = fit_transcript(data, 1500, stable=stable)
    assert [(w.code, w.values["index"]) for w in fitted.warnings] == [("user_words_lost", 5)]
    assert fitted.decisions[5].cause == "user_cut"
    assert RULE in str(fitted.data) and "Shall I start?" in str(fitted.data)


@both_ways
def test_in_a_very_long_chat_a_short_rule_outlives_longer_messages(stable):
    talk = [turn for n in range(40) for turn in (("reply", f"So {n}."), ("user", FILLER * 9))]
    data = chat([("user", "Hello"), ("reply", "Hi."), ("user", RULE), *talk])
    fitted = fit_transcript(data, 2000, stable=stable)
    dropped = [int(each.key) for each in fitted.decisions if each.cause == "user_dropped"]
    assert dropped == [each.values["index"] for each in fitted.warnings] and dropped[0] == 5
    assert RULE in str(fitted.data) and fitted.data[-2:] == data[-2:]


def test_a_users_image_outlives_a_tools():
    data = anthropic([("user", "Go."), ("reply", "Show me."), ("user", "")])
    data["messages"][-1]["content"] = [image_block(900, 900)]
    shots = [("tools", [(id, {}, [image_block(900, 900)])]) for id in "ab"]
    data["messages"] += anthropic([("reply", "I see."), ("user", "On."), *shots])["messages"]
    messages = fit_transcript(data, 2600).data["messages"]
    assert data["messages"][2] in messages and json.dumps(messages).count("[image removed]") == 1


@pytest.mark.parametrize(
    ("reply", "opening"),
    [
        ("I will look.", "<tool_response>"),
        ("I will look.", "Tool result for ls: "),
        ("```bash\nls\n```", "Output:\n"),
        ('<tool_call>{"name": "ls"}</tool_call>', ""),
        ("Action: ls\nAction Input: .", ""),
        ('{"name": "ls", "arguments": {}}', "观察结果："),
    ],
)
def test_a_tools_output_in_the_users_role_is_cut_like_a_result(reply, opening):
    fitted = fit_transcript(
        chat([("user", "Go."), ("reply", reply), ("user", opening + FILLER * 99)]), 300
    )
    assert fitted.decisions[-1].cause == "cut"
    is_certain = reply == "I will look."
    assert [each.code for each in fitted.warnings] == ([] if is_certain else ["taken_for_output"])


@pytest.mark.parametrize(
    "opening", ["", "Result: it works. ", "Code output for the report must be French. "]
)
def test_a_person_who_answers_a_block_of_code_is_still_a_person(opening):
    talk = [("reply", "```bash\nrm -r data\n```"), ("user", f"{opening}{RULE} {FILLER * 9}")]
    data = chat([("user", "Go."), *talk, ("reply", "Yes."), ("user", "Go on."), *rounds(30)])
    assert data[3] in fit_transcript(data, 900).data


@main_formats
@both_ways
def test_a_kept_tools_results_stay_whole_and_those_beside_them_do_not(write, stable):
    skill = f"{FILLER * 20}{RULE} {FILLER}"
    both = ("tools", [("s", {"q": "SKILL"}, skill), ("t", {}, f"Beside. {FILLER * 90}")])
    text = json.dumps(write([("user", "Go."), both, *rounds(30)]))
    # The writers call every tool "find". This renames the first call.
    data = json.loads(text.replace('"find"', '"load_skill"', 1))
    if write is langchain:
        data[2]["tool_calls"][0]["name"] = "load_skill"
    elif write is gemini:
        data["contents"][2]["parts"][0]["functionResponse"]["name"] = "load_skill"
    assert skill not in json.dumps(fit_transcript(data, 1500, stable=stable).data)
    fitted = fit_transcript(data, 1500, keep_tools=["load_skill"], stable=stable)
    assert skill in json.dumps(fitted.data) and FILLER * 90 not in json.dumps(fitted.data)
    assert faults(FORMATS[write], fitted.data, data) == []


@pytest.mark.parametrize("names", ["load_skill", [len]])
def test_keep_tools_takes_only_a_list_of_names(names):
    with pytest.raises(TypeError, match="keep_tools must be a list"):
        fit_transcript([], 99, keep_tools=names)
