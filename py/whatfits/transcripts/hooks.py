"""Fit every call of a framework's agent loop, with a cut that stays put.

A hook changes only the request that goes out, and the framework's stored history stays whole.
`budget`, `counter` and `keep_tools` are those of `fit_transcript`. A framework is imported only
when its hook is made.
"""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import fields, replace
from importlib import import_module
from typing import Any

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import ContextBudget
from whatfits.transcripts.fit import tool_names
from whatfits.transcripts.incremental import Body, IncrementalFitter

_OLD_LINE = (
    "pydantic_ai_hook is a capability of its own, because ProcessHistory overwrites the stored "
    "history. Write capabilities=[pydantic_ai_hook({budget})]"
)


def _fitting(
    budget: ContextBudget | int, counter: Counter, keep_tools: Iterable[str], name: str = "messages"
) -> Callable[[Body, list[Any]], list[Any]]:
    """Return a function that fits a request's messages, and logs each kind of warning once."""
    fitter, logged = IncrementalFitter(budget, counter, tool_names(keep_tools)), set()
    logger = import_module("logging").getLogger("whatfits")  # Only a hook needs to import it.

    def fit(fields: Body, messages: list[Any]) -> list[Any]:
        fitted, warnings = fitter.fit(fields, name, messages)
        for warning in warnings:
            if warning.code not in logged:
                logged.add(warning.code)
                logger.warning("%s: %s", warning.code, warning.message)
        return fitted

    return fit


def _tool(name: str, description: str | None, parameters: Any) -> dict[str, Any]:
    return {"name": name, "description": description or "", "parameters": parameters}


def _name_of(model: Any) -> str | None:
    names = (model, *(getattr(model, each, None) for each in ("model_name", "model", "model_id")))
    return next((each for each in names if isinstance(each, str)), None)


def _langchain_schemas() -> Callable[[Any], list[Any]]:
    """Return a function that gives a request's tools, with the schema of its answer as one more."""
    convert = import_module("langchain_core.utils.function_calling").convert_to_openai_tool
    known: dict[int, tuple[Any, Any]] = {}

    def schemas_of(request: Any) -> list[Any]:
        nonlocal known
        answer = request.response_format
        specs = getattr(answer, "schema_specs", None)
        schemas = [each.schema for each in specs] if specs else [getattr(answer, "schema", answer)]
        # Making a schema takes longer than a whole fit, so those of the last call are kept.
        known = latest = {
            id(each): known.get(id(each)) or (each, each if type(each) is dict else convert(each))
            for each in (*request.tools, *filter(None, schemas))
            if not (getattr(each, "extras", None) or {}).get("defer_loading")
        }
        return [schema for _, schema in latest.values()]

    return schemas_of


def langchain_hook(
    budget: ContextBudget | int,
    *,
    counter: Counter = count_by_script,
    keep_tools: Iterable[str] = (),
) -> Any:
    """Return middleware for `create_agent`."""
    fit, schemas_of = _fitting(budget, counter, keep_tools), _langchain_schemas()
    middleware = import_module("langchain.agents.middleware")

    def fitted_messages(request: Any) -> list[Any]:
        body = {
            "model": _name_of(request.model),
            "thinking": request.model_settings.get("thinking")
            or getattr(request.model, "thinking", None),
            "tools": schemas_of(request),
            "system": request.system_message and request.system_message.content,
        }
        return fit(body, request.whole_history)

    class FittedRequest(middleware.ModelRequest):  # type: ignore[name-defined, misc]
        """Its messages are fitted when they are read, so what later middleware adds is counted."""

        @property
        def messages(self) -> list[Any]:
            if self.fitted is None:
                object.__setattr__(self, "fitted", fitted_messages(self))
            return list(self.fitted)

        @messages.setter
        def messages(self, history: list[Any]) -> None:
            object.__setattr__(self, "fitted", None)  # LangChain warns of plain assignments.
            object.__setattr__(self, "whole_history", history)

        def override(self, **changes: Any) -> Any:
            messages, shown = changes.pop("messages", None), self.fitted
            if messages is None:
                messages = self.whole_history
            elif shown and list(messages[: len(shown)]) == shown:
                # A fit of a fit would not stay put, so the whole history is swapped back in.
                messages = [*self.whole_history, *messages[len(shown) :]]
            return super().override(messages=messages, **changes)

    def fitted(request: Any) -> Any:
        return FittedRequest(**{each.name: getattr(request, each.name) for each in fields(request)})

    class FitTranscript(middleware.AgentMiddleware):  # type: ignore[name-defined, misc]
        def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
            return handler(fitted(request))

        async def awrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
            return await handler(fitted(request))

    return FitTranscript()


async def _agents_schemas(agent: Any, context: Any) -> list[dict[str, Any]]:
    """The agent's tools, with those of its MCP servers, its handoffs and its output's schema."""
    agents = import_module("agents")
    schemas = [
        _tool(each.name, each.description, each.params_json_schema)
        if hasattr(each, "params_json_schema")
        else {"type": each.name}
        for each in await agent.get_all_tools(agents.RunContextWrapper(context))
        if not getattr(each, "defer_loading", False)
    ]
    for each in agent.handoffs:
        handoff = agents.handoff(each) if isinstance(each, agents.Agent) else each
        if handoff.is_enabled:
            schemas.append(
                _tool(handoff.tool_name, handoff.tool_description, handoff.input_json_schema)
            )
    output = agent.output_type
    if output is not None and output is not str:
        if not isinstance(output, agents.AgentOutputSchemaBase):
            output = agents.AgentOutputSchema(output)
        if not output.is_plain_text():
            schemas.append(_tool("final_output", "", output.json_schema()))
    return schemas


def openai_agents_hook(
    budget: ContextBudget | int,
    *,
    counter: Counter = count_by_script,
    keep_tools: Iterable[str] = (),
) -> Callable[[Any], Awaitable[Any]]:
    """Return a filter for `RunConfig(call_model_input_filter=...)`."""
    fit = _fitting(budget, counter, keep_tools, "input")

    async def call_model_input_filter(call: Any) -> Any:
        data = call.model_data
        body = {
            "model": _name_of(
                call.agent.model or import_module("agents.models").get_default_model()
            ),
            "tools": await _agents_schemas(call.agent, call.context),
            "instructions": data.instructions,
        }
        return replace(data, input=fit(body, data.input))

    return call_model_input_filter


def _pydantic_ai_fields(context: Any) -> Body:
    parameters, settings = context.model_request_parameters, context.model_settings or {}
    tools = [
        _tool(each.name, each.description, each.parameters_json_schema)
        for each in parameters.declared_tool_defs.values()
        if not each.defer_loading or each.name in parameters.revealed_tool_names
    ]
    tools += [{"type": each.kind} for each in parameters.native_tools]
    if (output := parameters.output_object) and not parameters.output_tools:
        tools.append(_tool(output.name or "output", output.description, output.json_schema))
    return {
        "model": context.model.model_name,
        "thinking": settings.get("anthropic_thinking"),
        "tools": tools,
        "instructions": "\n\n".join(each.content for each in parameters.instruction_parts or ()),
    }


def pydantic_ai_hook(
    budget: ContextBudget | int,
    *,
    counter: Counter = count_by_script,
    keep_tools: Iterable[str] = (),
) -> Any:
    """Return a capability, for `Agent(..., capabilities=[pydantic_ai_hook(12_000)])`."""
    fit = _fitting(budget, counter, keep_tools)
    capabilities = import_module("pydantic_ai.capabilities")
    if not hasattr(capabilities.AbstractCapability, "prepare_model_request"):
        raise ImportError("pydantic_ai_hook needs a newer pydantic-ai, such as 2.84")

    class FitTranscript(capabilities.AbstractCapability):  # type: ignore[name-defined, misc]
        def get_ordering(self) -> Any:
            return capabilities.CapabilityOrdering(position="innermost")

        # `wrap_model_request` runs before history processors, which would store what it had cut.
        async def prepare_model_request(self, ctx: Any, request_context: Any) -> Any:
            messages = fit(_pydantic_ai_fields(request_context), request_context.messages)
            return replace(request_context, messages=messages)

        def __call__(self, messages: Any) -> Any:
            raise TypeError(_OLD_LINE.format(budget=budget))

    return FitTranscript()
