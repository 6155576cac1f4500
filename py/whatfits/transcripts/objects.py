"""Read an SDK's messages as the JSON that the SDK would send for them.

An object is asked to serialise itself, and its attributes are never read in its place. They can
hold what is not sent, such as an excluded field, and lack what is, such as a computed one.
"""

from dataclasses import fields, is_dataclass
from inspect import isfunction, signature
from types import SimpleNamespace
from typing import Any

from whatfits.inputs.json_text import MAX_DEPTH
from whatfits.transcripts.errors import TranscriptError

_LEAVES = frozenset((str, int, float, bool, type(None), bytes))


def _tool_return_content(part: Any) -> Any:
    """Pydantic AI keeps a tool's own objects in the history, and serialises them for each call."""
    if not part.files:
        return part.model_response_str(wrap_if_error=False)
    items = part.content_items(mode="str", wrap_if_error=False)
    return items if isinstance(part.content, list | tuple) else items[0]


def _serialised(value: Any) -> Any:
    """Return a dict, whose values may still be objects. Anything unknown comes back as it is."""
    kind = type(value)
    if isinstance(value, type):  # An SDK takes a class for the schema of an answer.
        schema_of = getattr(value, "model_json_schema", None)
        return schema_of() if schema_of else {"fields": str(getattr(value, "__annotations__", ""))}
    if isfunction(value):  # Google's SDK takes a function for a tool.
        return {"name": value.__name__, "description": f"{signature(value)} {value.__doc__}"}
    if (
        hasattr(value, "input_schema")
        and not hasattr(kind, "model_dump")
        and hasattr(kind, "to_dict")
    ):
        return value.to_dict()  # It is a tool that Anthropic's SDK made of a function.
    if kind.__module__.startswith("pydantic_ai.") and hasattr(kind, "__dataclass_fields__"):
        # These are the framework's envelopes, which it takes apart field by field.
        data = {name: getattr(value, name, None) for name in kind.__dataclass_fields__}
        data.pop("metadata", None)
        data.pop("value", None)  # Structured content is sent as its `content`.
        if hasattr(value, "content_items"):
            data["content"] = _tool_return_content(value)
    elif hasattr(kind, "model_dump"):
        # The OpenAI and Anthropic SDKs name fields that they leave out. LangChain has an artifact.
        unsent = {*getattr(kind, "__api_exclude__", ()), "artifact"}
        return value.model_dump(exclude=unsent, exclude_none=True, warnings=False)
    elif hasattr(kind, "__pydantic_serializer__"):  # It is one of Pydantic's dataclasses.
        return kind.__pydantic_serializer__.to_python(value, exclude_none=True, warnings=False)
    elif is_dataclass(value):
        data = {each.name: getattr(value, each.name) for each in fields(value)}
    elif kind is SimpleNamespace:
        data = vars(value)
    else:
        return value
    return {name: each for name, each in data.items() if each is not None and name[0] != "_"}


def _has_objects(data: Any) -> bool:
    """It goes level by level, because it also finds a depth that recursion could not take."""
    level, has_objects = [data], False
    for _ in range(MAX_DEPTH):
        inner: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                inner += value.values()
            elif isinstance(value, list):
                inner += value
            else:
                has_objects = True
        # Going by id, a list that holds itself twice does not double each level.
        if not (level := [*{id(v): v for v in inner if type(v) not in _LEAVES}.values()]):
            return has_objects
    raise TranscriptError("too_deep", most=MAX_DEPTH)


def _plain(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise TranscriptError("too_deep", most=MAX_DEPTH)
    if isinstance(value, list | tuple):
        return [each if type(each) in _LEAVES else _plain(each, depth + 1) for each in value]
    if not isinstance(value, dict):
        value = _serialised(value)
        if not isinstance(value, dict):
            return value
    return {n: e if type(e) in _LEAVES else _plain(e, depth + 1) for n, e in value.items()}


def as_plain(data: Any) -> Any:
    """Return `data` in dicts and lists. A path into that leads to the same place in `data`."""
    return _plain(data, 0) if _has_objects(data) else data
