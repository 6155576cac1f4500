import json
import re

import pytest

from transcripts.vendors import anthropic_faults, chat_faults
from transcripts.writers import (
    FILLER,
    MARK,
    anthropic,
    chat,
    claude_code,
    fit_once,
    responses,
    shop,
    size,
    without_sizes,
)
from whatfits import ContextOverflowError, TranscriptError


def causes(fitted):
    return [each.cause for each in fitted.decisions]


def warned(fitted):
    return [(each.code, each.values.get("index")) for each in fitted.warnings]


def one_call(result, arguments=None):
    return [("user", "Go."), ("tools", [("a", arguments or {}, result)])]


def test_duplicates_go_first_and_the_later_copy_is_spared():
    script = shop(3)
    script[1] = script[4]
    data = chat(script)
    fitted = fit_once(data, size(data) - 1)
    assert [each.key for each in fitted.decisions if each.outcome != "unchanged"] == ["3"]
    assert fitted.data[3]["content"] == "[duplicate removed]"
    assert fitted.decisions[3].reason.startswith("says the same as message 7")


def test_results_shrink_oldest_first_then_replies_and_only_then_rounds_go():
    data, order = chat(shop(4)), []
    for window in range(size(data), 330, -5):
        for each in fit_once(data, window).decisions:
            if each.outcome != "unchanged" and (int(each.key), each.outcome) not in order:
                order.append((int(each.key), each.outcome))
    assert order[:6] == [(n, "shortened") for n in (3, 7, 11, 4, 8, 12)]
    assert order[6:11] == [(n, "dropped") for n in (2, 3, 4, 6, 7)]


def test_a_shortened_result_keeps_ids_numbers_paths_and_urls():
    facts = "ORD-17 1,250.75 src/app/main.py https://a.example/x?y=1,2&z=(3) ann@a.example"
    data = chat([*one_call(f"{FILLER * 40}{facts}. {FILLER * 40}"), *shop(1, 0)[1:]])
    assert f"[shortened: {facts}]" in without_sizes(fit_once(data, 260).data[3]["content"])


def test_a_result_that_is_only_a_little_too_long_keeps_its_start_and_end():
    data = chat([*one_call(f"Start. {FILLER * 100}End."), *shop(1, 0)[1:]])
    fitted = fit_once(data, size(data) - 100)
    assert re.fullmatch(rf"Start\. .* {MARK} .*End\.", fitted.data[3]["content"])
    assert fitted.used_tokens > size(data) - 150


def test_the_ids_of_dropped_rounds_are_carried_but_never_in_a_users_message():
    script = shop(12, 0)
    script[2] = ("reply", "I will use card PM-55120.")
    data = chat(script)
    fitted = fit_once(data, size(data) * 2 // 3)
    assert fitted.decisions[4].status == "dropped"
    (carrier,) = [each for each in fitted.data if "PM-55120" in (each["content"] or "")]
    assert carrier["role"] != "user" and " removed messages: " in carrier["content"]


def test_one_log_full_of_numbers_does_not_push_out_the_rounds_before_it():
    script = shop(4)
    log = " ".join(f"{n}ms" for n in range(9000))
    script[7] = ("tools", [("b", {}, log)])
    fitted = fit_once(chat(script), 2000)
    assert fitted.decisions[11].cause == "thinned" and "oldest" not in causes(fitted)


def test_the_latest_round_stays_whole_while_it_can_and_is_then_cut_with_a_mark():
    last = ("tools", [("z", {}, f"First. {FILLER * 30}ERR-991 {FILLER * 30}Last.")])
    data = chat([*(turn for turn in shop(3)[:-1] if turn[0] == "tools" or "C-9" in turn[1]), last])
    required = [*data[:2], *data[-2:]]
    assert fit_once(data, size(required)).data == required
    fitted = fit_once(data, size(required) - 200)
    assert re.fullmatch(r"First\..* tokens: ERR-991\].*Last\.", fitted.data[-1]["content"])
    assert (fitted.decisions[-1].status, fitted.decisions[-1].cause) == ("required", "cut")


@pytest.mark.parametrize("write", [chat, anthropic])
def test_huge_arguments_are_cut_last_and_stay_json(write):
    data = write(one_call("Written.", {"path": "a.txt", "lines": [FILLER * 200]}))
    fitted = fit_once(data, 200).data
    if write is chat:
        arguments = json.loads(fitted[2]["tool_calls"][0]["function"]["arguments"])
    else:
        arguments = fitted["messages"][1]["content"][0]["input"]
    assert arguments["path"] == "a.txt" and re.fullmatch(MARK, arguments["lines"][0])


@pytest.mark.parametrize(
    "emoji", ["👩‍👩‍👧", "👍🏽", "🇯🇵", "❤️", "\ud83d\ude00", "e\u0301"], ids=ascii
)
def test_a_cut_never_goes_through_an_emoji(emoji):
    data = chat(one_call(f"{emoji}，" * 600))
    for window in range(300, 330):
        content = fit_once(data, window).data[-1]["content"]
        assert emoji in content
        assert re.fullmatch(MARK, content.replace(emoji, "").strip("， "))


def test_required_text_is_never_shaved():
    data = [
        {"role": "developer", "content": FILLER * 5},
        {"role": "user", "content": FILLER * 6},
        {"role": "assistant", "content": "Yes?"},
        {"role": "system", "content": FILLER * 7},
        {"role": "user", "content": FILLER * 8},
    ]
    required = data[:2] + data[3:]
    assert fit_once(data, size(required)).data == required
    with pytest.raises(ContextOverflowError) as caught:
        fit_once(data, size(required) - 1)
    assert caught.value.shortfall == 1
    assert causes(caught.value)[:3] == ["instructions", "first_task", "no_room"]


def test_a_pin_keeps_a_message_whole_and_its_call_with_it():
    data = chat(shop())
    fitted = fit_once(data, 560, pins=[3])
    assert fitted.data[2:4] == data[2:4] and causes(fitted)[2:5] == ["partner", "pinned", "oldest"]
    with pytest.raises(TranscriptError, match="no message 99 to pin"):
        fit_once(data, 560, pins=[99])


def test_histories_with_no_user_turn_only_user_turns_or_nothing():
    replies = [{"role": "assistant", "content": f"Reply {n}."} for n in range(30)]
    assert fit_once(replies, 12).data == replies[-1:]
    users = [each | {"role": "user"} for each in replies]
    assert fit_once(users, 30).data == [users[0], *users[-2:]]
    assert fit_once([], 10).data == []


def test_no_room_is_cleared_for_ids_that_no_message_could_carry():
    data = [{"role": "user", "content": f"Order ORD-{n}."} for n in range(1000, 1100)]
    assert fit_once(data, size(data) - 1).data == [data[0], *data[2:]]


def test_a_first_task_with_a_misspelt_role_is_still_required():
    data = chat(shop())
    data[1]["role"] = "usr"
    assert fit_once(data, 200).data[:2] == data[:2]


@pytest.mark.parametrize("content", [None, "", [], [{"type": "text", "text": ""}]])
@pytest.mark.parametrize("arguments", [{"order": 17}, '{"order": ', "", None])
def test_empty_content_and_odd_arguments_go_back_as_they_came(content, arguments):
    data = chat([*shop(0), *shop(3)[-3:]])
    data[2:2] = chat(shop(3))[2:4]
    data[-4]["tool_calls"][0]["function"]["arguments"] = arguments
    data[-4]["content"] = data[-3]["content"] = content
    fitted = fit_once(data, 180)
    assert data[-4] in fitted.data and data[-3] in fitted.data and not fitted.warnings


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda data: data.pop(6), [("result_without_call", 6)]),
        (lambda data: data.pop(7), [("call_without_result", 6)]),
        (lambda data: data.insert(8, data.pop(7)), [("late_result", 8)]),
        (lambda data: data[5].update(role="narrator"), [("unknown_role", 5)]),
        (lambda data: data[5].update(role="User"), [("role_case", 5)]),
    ],
)
def test_an_invalid_transcript_is_reported_and_not_made_worse(damage, expected):
    data = chat(shop(4))
    damage(data)
    assert fit_once(data, size(data)).data == data
    for window in range(150, size(data), 20):
        fitted = fit_once(data, window)
        assert warned(fitted) == expected
        assert set(chat_faults(fitted.data)) <= set(chat_faults(data))


def test_a_users_words_beside_a_result_are_required_and_the_result_is_not():
    data = anthropic(one_call(FILLER * 50))
    words = {"type": "text", "text": f"Stop. {FILLER * 3}"}
    data["messages"][-1]["content"].append(words)
    messages = fit_once(data, 150).data["messages"]
    result, text = messages[-1]["content"]
    assert text == words and re.search(MARK, result["content"]) and not anthropic_faults(messages)


def test_unknown_blocks_and_fields_are_untouched_beside_a_shortened_text():
    data = chat(shop(2))
    odd = {"type": "widget", "text": "left alone", "x": [1]}
    text = {"type": "text", "text": FILLER * 50, "cache_control": {"type": "ephemeral"}}
    data[3] |= {"content": [odd, text], "extra": {"k": None}}
    message = fit_once(data, size(data) - 600).data[3]
    shorter = message["content"][1]["text"]
    assert re.search(MARK, shorter)
    assert message == data[3] | {"content": [odd, text | {"text": shorter}]}


def test_a_result_that_is_data_and_not_text_can_be_shortened():
    data = chat(one_call([{"url": "https://a.example/1", "about": FILLER * 50}]))
    assert "https://a.example/1" in fit_once(data, 100).data[-1]["content"]


@pytest.mark.parametrize(("tool", "field"), [("shell", "stdout"), ("video_read", "frame")])
def test_a_built_in_tools_output_keeps_its_shape(tool, field):
    data = responses([*one_call(""), *shop(1, 0)[1:]])
    data["input"][2]["type"] = f"{tool}_call"
    data["input"][3] |= {"type": f"{tool}_call_output", "output": [{field: FILLER * 50}]}
    [output] = fit_once(data, size(data) - 600).data["input"][3]["output"]
    assert [*output] == [field] and re.search(MARK, output[field])


def test_claude_codes_side_chains_and_compacted_past_cost_nothing_and_stay():
    lines = claude_code(shop(2))
    side = {"type": "user", "isSidechain": True, "message": {"role": "user", "content": FILLER}}
    past = [*claude_code(shop(5)), {"type": "system", "subtype": "compact_boundary"}]
    data = [*past, *lines[:3], side, *lines[3:]]
    assert size(data) == size(lines)
    fitted = fit_once(data, 150)
    assert side in fitted.data and len(fitted.data) > len(past) and not fitted.warnings


def test_swe_agents_text_observations_are_results_and_its_demonstration_is_not_the_task():
    def said(role, text, **more):
        kind = "observation" if role == "user" else "action"
        return {"role": role, "content": text, "message_type": kind, **more}

    steps = [said("assistant", "ls"), said("user", FILLER * 30)]
    history = [said("user", FILLER * 40, is_demo=True), said("user", "Fix it."), *steps]
    fitted = fit_once({"history": history}, 100)
    assert causes(fitted) == ["oldest", "first_task", "latest_round", "cut"]


def test_an_output_whose_call_the_vendor_holds_is_no_fault():
    data = {"input": responses(one_call("Done."))["input"][-1:]}
    assert warned(fit_once(data, 99)) == [("result_without_call", 0)]
    assert warned(fit_once(data | {"previous_response_id": "resp_1"}, 99)) == [
        ("stored_context", None)
    ]
