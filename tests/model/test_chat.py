"""Chats with tools, against Granite's own template, tokenizer and weights."""

import json
import shutil
from pathlib import Path
from random import Random

import jinja2
import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from support import SAMPLES
from whatfits.cli import main
from whatfits.course.recording.file import Recordings
from whatfits.lab.answers.asking import chat_ask
from whatfits.lab.answers.chatting import tool_ask
from whatfits.model import ModelError, load_chat, native
from whatfits.model.catalogue import GRANITE, LARGER, SMALL
from whatfits.model.fetch import prepare

TEXTS = ["", "Hello", " two\nlines\n", '{"id": "A-1"}', "订单在哪里？", "a < b & 'c'", "{{ x }}"]


def published(name):
    return Path(hf_hub_download(GRANITE.repository, name, revision=GRANITE.revision))


@pytest.fixture(scope="module")
def template():
    """Set up as the transformers library does it."""
    environment = jinja2.Environment(trim_blocks=True, lstrip_blocks=True)
    environment.filters["tojson"] = lambda value: json.dumps(value, ensure_ascii=False)
    return environment.from_string(published("chat_template.jinja").read_text("utf-8"))


def conversation(seed):
    random = Random(seed)

    def content():
        parts = [{"type": "text", "text": t} for t in random.sample(TEXTS, random.randrange(4))]
        return random.choice([*TEXTS, parts, parts])

    def function(number, **more):
        return {"type": "function", "function": {"name": f"tool_{number}", **more}}

    messages = []
    for role in random.choices(["system", "user", "assistant"], k=random.randint(1, 6)):
        messages.append(message := {"role": role, "content": content()})
        if role == "assistant" and (ids := "abc"[: random.randrange(4)]):
            message["content"] = random.choice([None, content()])
            message["tool_calls"] = [
                {"id": each, **function(each, arguments=random.choice(TEXTS))} for each in ids
            ]
            messages += [{"role": "tool", "tool_call_id": i, "content": content()} for i in ids]
    tools = [function(n, description=random.choice(TEXTS)) for n in range(random.randrange(3))]
    return messages, tools


def test_the_prompt_and_its_tokens_are_those_of_granites_own_template(template):
    theirs = Tokenizer.from_file(str(published("tokenizer.json"))).compile()
    for seed in range(300):
        messages, tools = conversation(seed)
        ask = tool_ask(messages, tools)
        expected = template.render(messages=messages, tools=tools, add_generation_prompt=True)
        assert ask.prompt == expected
        tokens = []
        for marker, text in zip(ask.pieces[::2], ask.pieces[1::2], strict=True):
            tokens += [theirs.token_to_id(marker), *theirs.encode(text).ids]
        assert tokens == list(theirs.encode(expected).ids)


def test_a_lessons_question_is_in_the_same_template(template):
    messages = [{"role": role, "content": role} for role in ("user", "assistant", "tool", "user")]
    expected = template.render(messages=messages, add_generation_prompt=True)
    assert chat_ask(messages, "It is").in_template("granite").prompt == f"{expected}It is"


QUESTION = {"role": "user", "content": "Where is my order A-4417?"}
ORDER_ID = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
GET_ORDER = {"name": "get_order", "description": "Look up an order.", "parameters": ORDER_ID}
TOOLS = [{"type": "function", "function": GET_ORDER}]


def test_granite_calls_a_tool_and_answers_from_its_result():
    chat = load_chat()
    [call] = (reply := chat([QUESTION], TOOLS))["tool_calls"]
    assert call["function"]["name"] == "get_order"
    assert json.loads(call["function"]["arguments"]) == {"id": "A-4417"}
    result = {"role": "tool", "tool_call_id": call["id"], "content": '{"now_in": "Tallinn"}'}
    assert "Tallinn" in chat([QUESTION, reply, result], TOOLS)["content"]
    with pytest.raises(ModelError, match="The most is 4,096"):
        chat([QUESTION | {"content": "word " * 5000}])


def test_smollm2_chats_but_refuses_tools():
    chat = load_chat("135M")
    assert "Paris" in chat([QUESTION | {"content": "What is the capital of France?"}])["content"]
    with pytest.raises(ValueError, match="no place for tools"):
        chat([QUESTION], TOOLS)


def test_guessing_ahead_and_short_passes_change_no_answer(monkeypatch):
    model = native.NativeModel(prepare("135M"))
    copying = "Repeat this: the red fox ran to the old mill, and the red hen ran to the new barn."
    ask = chat_ask([QUESTION | {"content": copying}], "The red fox", ["ran"])
    assert native.guess_next([1, 2, 3, 4, 9, 2, 5, 1, 2]) == [3, 4, 9, 2]
    guessed = model.answer(ask)
    model.forget()
    monkeypatch.setattr(native, "guess_next", lambda tokens: ())
    monkeypatch.setattr(native, "TOKENS_PER_PASS", 16)
    plain = model.answer(ask)
    assert "old mill" in plain.text
    assert (guessed.text, guessed.probabilities) == (plain.text, plain.probabilities)


def test_a_course_keeps_its_model_until_record_names_another(tmp_path, capsys):
    course = shutil.copytree(SAMPLES / "course-v2", tmp_path / "course")
    lesson = course / "lessons/1-shorter"
    before = Recordings.read(lesson)
    assert main(["record", str(course)]) == 0 and Recordings.read(lesson) == before
    assert main(["record", str(course), "--model", "135M"]) == 1
    assert "a lesson is recorded with granite-4.0-350m or" in capsys.readouterr().err
    assert main(["record", str(course), "--model", GRANITE.name]) == 0
    after = Recordings.read(lesson)
    assert (before.model, after.model, after.of(SMALL)) == (SMALL, GRANITE, {})
    assert after.of(LARGER) == before.of(LARGER) != {}
