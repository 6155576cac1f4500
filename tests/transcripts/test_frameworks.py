"""SDKs' own objects, and each framework's real loop with its own fake model."""

import asyncio
import copy
import json
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from transcripts.vendors import chat_faults, responses_faults
from transcripts.writers import FILLER, SYSTEM, anthropic, chat, gemini, responses, shop
from whatfits import (
    fit_transcript,
    langchain_hook,
    load_transcript,
    openai_agents_hook,
    pydantic_ai_hook,
)

CALLS, WINDOW = 14, 900


def awaited(work):
    """In a thread, since Playwright may have left its own loop running in this one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, work).result()


def find(order: int) -> str:
    """Look an order up."""
    return f"{FILLER * 10}Its parcel is PKG-{5000 + order}."


def openai_objects():
    from openai.types.chat import ChatCompletionMessage

    plain = chat([("user", "Go."), ("tools", [("w", {"a": FILLER * 9}, "Saved.")]), *shop()[1:]])
    return plain, [ChatCompletionMessage(**m) if m["role"] == "assistant" else m for m in plain]


def responses_objects():
    from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage

    plain = responses(shop())["input"]
    kinds = {"function_call": ResponseFunctionToolCall, "message": ResponseOutputMessage}
    return plain, [kinds[i["type"]].construct(**i) if i.get("type") in kinds else i for i in plain]


def anthropic_objects():
    from anthropic.types import TextBlock, ThinkingBlock, ToolUseBlock

    plain = anthropic(shop())["messages"]
    objects = copy.deepcopy(plain)
    for message, other in zip(plain[1::2], objects[1::2], strict=True):
        blocks = message["content"]
        blocks = blocks if isinstance(blocks, list) else [{"type": "text", "text": blocks}]
        message["content"] = [{"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}, *blocks]
        kinds = {"text": TextBlock, "thinking": ThinkingBlock, "tool_use": ToolUseBlock}
        other["content"] = [kinds[each["type"]](**each) for each in message["content"]]
    return plain, objects


def langchain_objects():
    from langchain_core.messages import convert_to_messages

    objects = convert_to_messages(chat(shop()))
    return [each.model_dump(exclude_none=True) for each in objects], objects


def gemini_objects():
    from google.genai.types import Content

    contents = gemini(shop())["contents"]
    contents[20]["parts"].append(
        {"inlineData": {"mimeType": "image/gif", "data": "R0lGODlhHAAcAA=="}}
    )
    objects = [Content.model_validate(each) for each in contents]
    return [each.model_dump(exclude_none=True) for each in objects], objects


def _as_json(value):
    return repr(value) if isinstance(value, bytes) else value.model_dump(exclude_none=True)


def dumped(value):
    return json.loads(json.dumps(value, default=_as_json))


def without_nulls(value):
    return json.loads(
        json.dumps(value), object_hook=lambda o: {k: o[k] for k in o if o[k] is not None}
    )


MAKERS = [openai_objects, responses_objects, anthropic_objects, langchain_objects]


@pytest.mark.parametrize("make", [*MAKERS, gemini_objects])
@pytest.mark.parametrize("window", [350, 700, 10**6])
def test_objects_come_back_as_objects_and_are_fitted_as_their_json_is(make, window):
    plain, objects = make()
    before = dumped(objects)
    fitted, expected = fit_transcript(objects, window), fit_transcript(plain, window)
    assert (fitted.decisions, fitted.warnings) == (expected.decisions, ())
    assert without_nulls(dumped(fitted.data)) == without_nulls(dumped(expected.data))
    assert dumped(objects) == before
    kept = [(o, d) for o, d in zip(objects, fitted.decisions, strict=True) if d.status != "dropped"]
    for (old, decision), new in zip(kept, fitted.data, strict=True):
        assert type(new) is type(old) and (new is old) == (decision.outcome == "unchanged")


@pytest.mark.parametrize("make", MAKERS)
def test_what_print_writes_of_objects_is_read(make):
    plain, objects = make()
    printed = fit_transcript(load_transcript(str(objects)).data, 700)
    assert printed.decisions == fit_transcript(plain, 700).decisions


def check_loop(requests):
    """`requests` are the messages of each call, as plain data."""
    assert len(requests) == CALLS + 1
    assert all(fit_transcript(each, 10**9).used_tokens <= WINDOW for each in requests)
    cuts = sum(after[: len(before)] != before for before, after in pairwise(requests))
    assert 1 <= cuts <= CALLS // 3
    last = json.dumps(requests[-1])
    assert "Check them." in last and all(f"PKG-{5000 + n}" in last for n in range(CALLS))


@pytest.mark.parametrize("is_async", [False, True])
def test_in_langchains_loop(is_async):
    from langchain.agents import create_agent
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage, convert_to_openai_messages

    requests = []

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, *arguments, **options):
            requests.append(convert_to_openai_messages(messages))
            return super()._generate(messages)

    calls = [{"id": f"c{n}", "name": "find", "args": {"order": n}} for n in range(CALLS)]
    model = Model(messages=iter([*(AIMessage("", tool_calls=[each]) for each in calls), "Done."]))
    agent = create_agent(model, [find], system_prompt=SYSTEM, middleware=[langchain_hook(WINDOW)])
    task = {"messages": [{"role": "user", "content": "Check them."}]}
    state = awaited(agent.ainvoke(task)) if is_async else agent.invoke(task)
    check_loop(requests)
    assert not any(map(chat_faults, requests))
    assert [each.content for each in state["messages"][2::2]] == [*map(find, range(CALLS))]


def test_in_the_openai_agents_loop():
    from agents import Agent, RunConfig, Runner, function_tool
    from agents.testing import ScriptedModel, assistant_message, function_call

    steps = [[function_call("find", {"order": n}, call_id=f"c{n}")] for n in range(CALLS)]
    model = ScriptedModel([*steps, [assistant_message("Done.")]])
    agent = Agent("Clerk", instructions=SYSTEM, model=model, tools=[function_tool(find)])
    config = RunConfig(call_model_input_filter=openai_agents_hook(WINDOW), tracing_disabled=True)
    result = awaited(Runner.run(agent, "Check them.", run_config=config, max_turns=CALLS + 1))
    requests = [call.input for call in model.calls]
    check_loop(requests)
    assert result.final_output == "Done." and not any(responses_faults(r, r) for r in requests)


def test_in_pydantic_ais_loop():
    from pydantic_ai import Agent
    from pydantic_ai.capabilities import ProcessHistory
    from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    requests = []

    def answer(messages, info):
        n = len(requests)
        requests.append(ModelMessagesTypeAdapter.dump_python(messages, mode="json"))
        return ModelResponse(
            [ToolCallPart("find", {"order": n}, f"c{n}") if n < CALLS else TextPart("Done.")]
        )

    hook = ProcessHistory(pydantic_ai_hook(WINDOW))
    agent = Agent(FunctionModel(answer), instructions=SYSTEM, tools=[find], capabilities=[hook])
    assert awaited(agent.run("Check them.")).output == "Done."
    check_loop(requests)
    assert {w.code for w in fit_transcript(requests[-1], WINDOW).warnings} <= {"vendor_count"}


def test_a_hook_names_a_wrong_budget_at_once():
    with pytest.raises(TypeError, match="budget must be"):
        pydantic_ai_hook("12k")
