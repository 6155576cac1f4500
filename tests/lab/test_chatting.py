"""OpenAI's shapes into a prompt, and back. tests/model compares it with the model's template."""

import json

import pytest
from openai.types.chat import ChatCompletionMessage

from whatfits.lab.answers.chatting import reply_of, tool_ask

USER = {"role": "user", "content": "Where is order A-1?"}
ASK = tool_ask([USER])
CALL = '<tool_call>\n{"name": "get_order", "arguments": {"id": "A-1"}}\n</tool_call>'
CALLING = reply_of(ASK, CALL)
RESULT = {"role": "tool", "tool_call_id": CALLING["tool_calls"][0]["id"], "content": "Sent."}


def tool(name="get_order", **more):
    return {"type": "function", "function": {"name": name, **more}}


def calling(**function):
    call = {"id": "c", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def test_a_reply_is_an_assistant_message_that_the_sdk_accepts_and_gives_back():
    message = ChatCompletionMessage.model_validate(CALLING)
    assert message.content is None
    assert json.loads(message.tool_calls[0].function.arguments) == {"id": "A-1"}
    assert tool_ask((USER, message, RESULT)) == tool_ask([USER, CALLING, RESULT])
    assert reply_of(ASK, "Sent.") == {"role": "assistant", "content": "Sent."}


def test_the_next_prompt_goes_on_from_what_the_model_wrote():
    written = f"Let me look.\n{CALL}\n{CALL}"
    reply = reply_of(ASK, written)
    first, second = (call["id"] for call in reply["tool_calls"])
    assert first != second and reply == reply_of(tool_ask([USER]), written)
    results = [RESULT | {"tool_call_id": each} for each in (first, second)]
    assert tool_ask([USER, reply, *results]).prompt.startswith(ASK.prompt + written + ASK.end)


def test_no_text_can_pass_for_a_marker():
    def markers(text):
        said = calling(name=f"f{text}", arguments=text) | {"content": f"a{text}"}
        result = {"role": "tool", "tool_call_id": "c", "content": text}
        messages = [{"role": "system", "content": text}, USER | {"content": text}, said, result]
        return tool_ask(messages, [tool(description=text)]).pieces[::2]

    assert markers("".join(markers(""))) == markers("")


@pytest.mark.parametrize(
    ("written", "name", "arguments"),
    [
        ('{"name": "nonesuch", "arguments": {}}</tool_call>', "nonesuch", "{}"),
        ('{"name": "f", "arguments": {id: 7}}</tool_call>', "f", "{id: 7}"),
        ('{"name": "f", "arguments": {"id": "A-', "f", '{"id": "A-'),
        ('{"name": "f", "arguments": {"id": 7}\n</tool_call>', "f", '{"id": 7}'),
        ('{"name": "f", "arguments": [1]}</tool_call>', "f", "[1]"),
        ('{"name": "f", "arguments": "{\\"id\\": 7}"}</tool_call>', "f", '{"id": 7}'),
        ('{"arguments": {"id": 7}, "name": "f"}</tool_call>', "f", '{"id": 7}'),
        ('{"name": "f"}</tool_call>', "f", "{}"),
    ],
)
def test_an_odd_call_comes_back_as_it_is_and_can_be_sent_again(written, name, arguments):
    reply = reply_of(ASK, f"<tool_call>\n{written}")
    [call] = reply["tool_calls"]
    assert call["function"] == {"name": name, "arguments": arguments}
    assert arguments in tool_ask([USER, reply, RESULT | {"tool_call_id": call["id"]}]).prompt


@pytest.mark.parametrize("body", ["", "get_order(7)", '{"name": 7}', '{"name": "f", "args": 1}'])
def test_a_call_that_cannot_be_read_stays_in_the_content(body):
    written = f"<tool_call>{body}</tool_call>"
    assert reply_of(ASK, written) == {"role": "assistant", "content": written}
    assert reply_of(ASK, written + CALL) == CALLING | {"content": written}


@pytest.mark.parametrize(
    ("messages", "says"),
    [
        ("Hello", "messages must be a list, not str"),
        ([], "messages is empty"),
        ([USER, "Hello"], "messages[1] must be a dict, not str"),
        ([{"content": "Hello"}], 'messages[0]["role"] is missing'),
        ([USER | {"role": "customer"}], "messages[0] has the role 'customer'"),
        ([USER | {"content": None}], 'messages[0]["content"] is missing'),
        ([USER | {"content": "\ud83d"}], "not valid Unicode"),
        ([USER | {"content": [{"type": "image_url"}]}], 'messages[0]["content"][0] must be'),
        ([CALLING | {"role": "user"}], "only the assistant"),
        ([USER, calling(name="f", arguments={})], '["arguments"] must be a string, not dict'),
        ([USER, CALLING, RESULT | {"content": {}}], 'messages[2]["content"] must be a string'),
        ([USER, CALLING, USER | {"role": "tool"}], 'messages[2]["tool_call_id"] is missing'),
        ([USER, RESULT], "messages[1] is a tool result, but no call"),
        ([USER, CALLING, RESULT, RESULT], "messages[3] is a tool result, but no call"),
        ([USER, CALLING], "messages[1] calls get_order, but no tool result"),
        ([USER, CALLING, USER, RESULT], "messages[1] calls get_order, but no tool result"),
    ],
)
def test_messages_that_a_vendor_would_refuse_are_refused(messages, says):
    with pytest.raises(ValueError) as raised:
        tool_ask(messages)
    assert says in str(raised.value)


@pytest.mark.parametrize(
    ("tools", "says"),
    [
        (tool(), "tools must be a list, not dict"),
        ([tool(), tool()["function"]], 'tools[1] must be {"type": "function"'),
        ([tool("get order")], "tools[0] is named 'get order'"),
        ([tool(), tool()], "tools[1] is a second tool named 'get_order'"),
        ([tool(parameters={1, 2})], "tools[0] is not JSON"),
    ],
)
def test_tools_that_a_vendor_would_refuse_are_refused(tools, says):
    with pytest.raises(ValueError) as raised:
        tool_ask([USER], tools)
    assert says in str(raised.value)
