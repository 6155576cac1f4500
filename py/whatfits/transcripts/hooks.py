"""Fit every call of a framework's agent loop, with a cut that stays put.

`budget` and `counter` are those of `fit_transcript`. Only LangChain's hook imports its framework.
"""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import ContextBudget
from whatfits.transcripts.fit import fit_transcript


def _fitting(budget: ContextBudget | int, counter: Counter) -> Callable[[Any], Any]:
    def fit(request: Any) -> Any:
        return fit_transcript(request, budget, counter=counter, stable=True).data

    fit([])  # A wrong argument is named now, and not in the middle of a run.
    return fit


def langchain_hook(budget: ContextBudget | int, *, counter: Counter = count_by_script) -> Any:
    """Middleware for `create_agent`. The agent's state keeps the whole history."""
    fit = _fitting(budget, counter)
    schema_of = import_module("langchain_core.utils.function_calling").convert_to_openai_tool
    base = import_module("langchain.agents.middleware").AgentMiddleware

    def wrap_model_call(self: Any, request: Any, handler: Callable[[Any], Any]) -> Any:
        tools = [each if isinstance(each, dict) else schema_of(each) for each in request.tools]
        system = request.system_message and request.system_message.content
        fitted = fit({"tools": tools, "system": system, "messages": request.messages})
        return handler(request.override(messages=fitted["messages"]))

    async def awrap_model_call(self: Any, request: Any, handler: Callable[[Any], Any]) -> Any:
        return await wrap_model_call(self, request, handler)

    methods = {"wrap_model_call": wrap_model_call, "awrap_model_call": awrap_model_call}
    return type("FitTranscript", (base,), methods)()


def openai_agents_hook(
    budget: ContextBudget | int, *, counter: Counter = count_by_script
) -> Callable[[Any], Any]:
    """For `RunConfig(call_model_input_filter=...)`. The agent's function tools are counted."""
    fit = _fitting(budget, counter)

    def call_model_input_filter(call: Any) -> Any:
        tools = [
            {"name": t.name, "description": t.description, "parameters": t.params_json_schema}
            for t in call.agent.tools
            if hasattr(t, "params_json_schema")
        ]
        data = call.model_data
        fitted = fit({"tools": tools, "instructions": data.instructions, "input": data.input})
        return replace(data, input=fitted["input"])

    return call_model_input_filter


def pydantic_ai_hook(
    budget: ContextBudget | int, *, counter: Counter = count_by_script
) -> Callable[[list[Any]], list[Any]]:
    """For `ProcessHistory(...)`. It is not shown the tools, so leave room for them."""
    return _fitting(budget, counter)
