"""Check a request against its vendor's own SDK. Each check raises if the SDK would not take it."""

from collections.abc import Iterator
from functools import cache

from pydantic import TypeAdapter


def _read_through(value):
    """Pydantic checks an Iterable field only as it is read."""
    if isinstance(value, dict | list | Iterator):
        for each in value.values() if isinstance(value, dict) else value:
            _read_through(each)


@cache
def _checker(format):
    if format == "anthropic":
        from anthropic.types.beta import BetaMessageParam as Message
    elif format == "openai-chat":
        from openai.types.chat import ChatCompletionMessageParam as Message
    elif format == "openai-responses":
        from openai.types.responses import ResponseInputItemParam as Message
    elif format == "gemini":
        from google.genai.types import Content as Message
    else:
        from pydantic_ai.messages import ModelMessagesTypeAdapter

        return ModelMessagesTypeAdapter
    return TypeAdapter(list[Message])


@cache
def _converse():
    from botocore.session import get_session

    return get_session().get_service_model("bedrock-runtime").operation_model("Converse")


def check_types(format, messages):
    if format == "bedrock-converse":
        from botocore.validate import validate_parameters

        validate_parameters({"modelId": "m", "messages": messages}, _converse().input_shape)
    else:
        _read_through(_checker(format).validate_python(messages))
