"""SDKs' own objects, and each framework's real loop with its own fake model."""

import asyncio
import copy
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import pytest

from transcripts.vendors import chat_faults, responses_faults
from transcripts.writers import FILLER, SYSTEM, anthropic, chat, gemini, responses, shop, size
from whatfits import (
    ContextOverflowError,
    count_by_script,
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
    assert (fitted.decisions, fitted.warnings) == (expected.decisions, expected.warnings)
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


def pydantic_ai_run(tool, *capabilities, **options):
    """Returns each request's messages, and the run."""
    from pydantic_ai import Agent, Tool
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    requests = []

    def answer(messages, info):
        n = len(requests)
        requests.append(list(messages))
        call = ToolCallPart("find", {"order": n}, f"c{n}")
        return ModelResponse([call if n < CALLS else TextPart("Done.")])

    tools = [Tool(tool, name="find", **options)]
    agent = Agent(
        FunctionModel(answer), instructions=SYSTEM, tools=tools, capabilities=capabilities
    )
    return requests, awaited(agent.run("Check them."))


def sent_text(messages):
    """What Pydantic AI's models send of the results and the prompts."""
    parts = [part for each in messages if each.kind == "request" for part in each.parts]
    return " ".join(
        part.model_response_str() if part.part_kind == "tool-return" else str(part.content)
        for part in parts
    )


def test_in_pydantic_ais_loop_the_stored_history_stays_whole_beside_a_history_processor():
    from pydantic_ai.capabilities import ProcessHistory
    from pydantic_ai.messages import ModelMessagesTypeAdapter

    requests, run = pydantic_ai_run(find, pydantic_ai_hook(WINDOW), ProcessHistory(lambda m: m))
    check_loop([ModelMessagesTypeAdapter.dump_python(each, mode="json") for each in requests])
    assert [each.parts[0].content for each in run.all_messages()[2::2]] == [
        *map(find, range(CALLS))
    ]


def test_pydantic_ais_old_line_fails_with_the_new_one():
    from pydantic_ai.capabilities import ProcessHistory

    with pytest.raises(TypeError, match=r"capabilities=\[pydantic_ai_hook\(900\)\]"):
        pydantic_ai_run(find, ProcessHistory(pydantic_ai_hook(WINDOW)))


def tools_own_objects():
    import pydantic
    from pydantic_ai import ToolReturn

    class Guest(pydantic.BaseModel):
        door_code: str = pydantic.Field("DOOR-771", exclude=True)

        @pydantic.computed_field
        def notes(self) -> str:
            return FILLER * 20

    @dataclass
    class Room:
        guest: Guest

    return [
        Guest(),
        [Room(Guest())],
        {date(2026, 1, 1 + n): FILLER for n in range(20)},
        (FILLER * 20).encode(),
        ToolReturn("Read.", content=FILLER * 99, metadata="DOOR-771"),
    ]


@pytest.mark.parametrize("number", range(5))
def test_a_tools_objects_are_counted_as_they_are_sent_and_nothing_hidden_leaks(number):
    def look(order: int):
        return tools_own_objects()[number]

    requests, _ = pydantic_ai_run(look, pydantic_ai_hook(WINDOW))
    texts = [sent_text(each) for each in requests]
    assert WINDOW / 2 < max(map(count_by_script, texts)) <= WINDOW and "DOOR" not in "".join(texts)


def test_pydantic_ais_tools_are_counted_and_can_be_kept():
    def longest(*capabilities, **options):
        return max(
            len(sent_text(each)) for each in pydantic_ai_run(find, *capabilities, **options)[0]
        )

    hook = pydantic_ai_hook(WINDOW)
    assert longest(hook, description=FILLER * 30) < longest(hook) - 1000
    with pytest.raises(ContextOverflowError):
        longest(pydantic_ai_hook(WINDOW, keep_tools=["find"]))


def langchain_sizes(middleware, **options):
    """The size of each request, with the tools that the model was really given."""
    from langchain.agents import create_agent
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.utils.function_calling import convert_to_openai_tool

    sizes, bound = [], []

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **more):
            bound[:] = map(convert_to_openai_tool, tools)
            return self

        def _generate(self, messages, *arguments, **more):
            sizes.append(size({"tools": bound, "messages": messages}))
            return super()._generate(messages)

    calls = [{"id": f"c{n}", "name": "find", "args": {"order": n}} for n in range(CALLS)]
    last = AIMessage("", tool_calls=[{"id": "z", "name": "Report", "args": {}}]) if options else "."
    model = Model(messages=iter([*(AIMessage("", tool_calls=[each]) for each in calls), last]))
    create_agent(model, [find], middleware=middleware, **options).invoke({"messages": ["Go."]})
    return sizes


def report_schema():
    import pydantic

    return pydantic.create_model("Report", text=(str, pydantic.Field("", description=FILLER * 20)))


def test_langchains_hook_counts_the_output_schema_and_what_later_middleware_adds():
    from langchain.agents.middleware import dynamic_prompt

    later = dynamic_prompt(lambda request: FILLER * 20)
    sizes = langchain_sizes([langchain_hook(1400), later], response_format=report_schema())
    assert 1200 < max(sizes) <= 1400


def test_later_middleware_that_copies_the_messages_does_not_move_the_cuts():
    from langchain.agents.middleware import ContextEditingMiddleware

    alone = langchain_sizes([langchain_hook(WINDOW)])
    assert langchain_sizes([langchain_hook(WINDOW), ContextEditingMiddleware()]) == alone


def test_a_schema_or_a_tool_that_an_sdk_takes_as_an_object_is_counted():
    from anthropic import beta_tool

    messages = chat(shop(0))
    fields = [
        {name: report_schema()} for name in ("response_format", "text_format", "output_format")
    ]
    fields.append({"tools": [beta_tool(find, description=FILLER * 20)]})
    assert all(size({**each, "messages": messages}) > size(messages) + 250 for each in fields)


def test_the_agents_hook_counts_mcp_tools_handoffs_and_the_output_schema():
    from agents import Agent, function_tool
    from agents.run_config import CallModelData, ModelInputData

    class WithServer(Agent):
        async def get_mcp_tools(self, context):
            return [function_tool(find, description_override=FILLER * 20)]

    def sent(agent):
        data = ModelInputData(responses(shop(9))["input"], None)
        hook = openai_agents_hook(size({"input": data.input}) + 100)
        return awaited(hook(CallModelData(data, agent, None))).input == data.input

    other = Agent("Other", handoff_description=FILLER * 20)
    agents = [
        WithServer("A"),
        Agent("A", handoffs=[other]),
        Agent("A", output_type=report_schema()),
    ]
    assert sent(Agent("A", model="m")) and not any(sent(each.clone(model="m")) for each in agents)


def test_a_hook_logs_each_kind_of_warning_once(caplog):
    from agents import Agent
    from agents.run_config import CallModelData, ModelInputData

    hook, items = openai_agents_hook(WINDOW), [{"role": "narrator", "content": "Hi"}] * 2
    for _ in range(2):
        awaited(hook(CallModelData(ModelInputData(items, None), Agent("A"), None)))
    [record] = caplog.records
    assert record.name == "whatfits" and record.getMessage().startswith("unknown_role: ")


@pytest.mark.parametrize("hook", [langchain_hook, openai_agents_hook, pydantic_ai_hook])
def test_a_hook_names_a_wrong_argument_at_once(hook):
    with pytest.raises(TypeError, match="budget must be"):
        hook("12k")
    with pytest.raises(TypeError, match="keep_tools must be"):
        hook(900, keep_tools="find")
