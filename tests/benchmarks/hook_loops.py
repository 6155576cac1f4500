"""One agent loop, as each framework hands it to a hook before every call."""

import asyncio

from agents import Agent, function_tool
from agents.run_config import CallModelData, ModelInputData
from langchain.agents.middleware import ClearToolUsesEdit, ContextEditingMiddleware, ModelRequest
from langchain_core.messages import convert_to_messages
from langchain_core.tools import tool
from pydantic_ai.messages import ModelMessagesTypeAdapter
from pydantic_ai.models import ModelRequestContext, ModelRequestParameters
from pydantic_ai.models.test import TestModel
from pydantic_ai.tools import Tool
from tests.transcripts import writers

from whatfits import langchain_hook, openai_agents_hook, pydantic_ai_hook


def find(n: int) -> str:
    """Read part of a source file."""
    return ""


def jobs(script, window):
    """By name, a function that makes all the loop's calls. The last is LangChain's own."""
    histories = [script[:end] for end in range(1, len(script))]

    messages, tools = convert_to_messages(writers.chat(script)[1:]), [tool(find)]
    requests = [
        ModelRequest(model=None, messages=messages[: 2 * len(each) - 1], tools=tools)
        for each in histories
    ]

    def in_langchain(middleware):
        return lambda: [middleware.wrap_model_call(r, lambda sent: sent.messages) for r in requests]

    agent = Agent("Auditor", model="gpt-4.1", tools=[function_tool(find)])
    inputs = [writers.responses(each)["input"] for each in histories]
    calls = [CallModelData(ModelInputData(each, None), agent, None) for each in inputs]

    parts = ModelMessagesTypeAdapter.validate_python(writers.pydantic_ai(script))
    parameters = ModelRequestParameters(function_tools=[Tool(find).tool_def])
    contexts = [
        ModelRequestContext(
            model=TestModel(),
            messages=parts[: 2 * len(each) - 1],
            model_settings=None,
            model_request_parameters=parameters,
        )
        for each in histories
    ]

    def awaiting(hook, arguments):
        async def loop():
            return [await hook(each) for each in arguments]

        return lambda: asyncio.run(loop())

    prepare = pydantic_ai_hook(window).prepare_model_request
    return {
        "LangChain's hook": in_langchain(langchain_hook(window)),
        "the Agents SDK's hook": awaiting(openai_agents_hook(window), calls),
        "Pydantic AI's hook": awaiting(lambda context: prepare(None, context), contexts),
        "theirs": in_langchain(ContextEditingMiddleware(edits=[ClearToolUsesEdit(trigger=window)])),
    }
