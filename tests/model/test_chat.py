"""Chats with tools, against Granite's own template and tokenizer."""

import json
from pathlib import Path
from random import Random

import jinja2
import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from whatfits.lab.answers.chatting import tool_ask

TEXTS = ["", "Hello", " two\nlines\n", '{"id": "A-1"}', "订单在哪里？", "a < b & 'c'", "{{ x }}"]


def published(name):
    revision = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"
    return Path(hf_hub_download("ibm-granite/granite-4.0-350m", name, revision=revision))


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
