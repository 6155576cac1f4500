"""Let an SDK's messages and blocks be read like the JSON that they stand for.

No SDK is imported. Theirs are all Pydantic models or dataclasses, whose fields are attributes.
"""

from types import SimpleNamespace
from typing import Any

from whatfits.inputs.json_text import MAX_DEPTH
from whatfits.transcripts.errors import TranscriptError

_LEAVES = frozenset((str, int, float, bool, type(None), bytes))


def _fields(value: Any) -> dict[str, Any] | None:
    kind = type(value)
    if hasattr(kind, "__pydantic_fields_set__") or kind is SimpleNamespace:
        fields = vars(value) | (getattr(value, "__pydantic_extra__", None) or {})
    elif hasattr(kind, "__dataclass_fields__"):
        fields = {name: getattr(value, name, None) for name in kind.__dataclass_fields__}
    else:
        return None
    return {name: each for name, each in fields.items() if each is not None and name[0] != "_"}


def _has_objects(data: Any) -> bool:
    """Level by level, because it also checks the depth, and recursion is what that guards."""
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
                inner += value if isinstance(value, tuple) else (_fields(value) or {}).values()
        # Going by id, a list that holds itself twice does not double each level.
        if not (level := [*{id(v): v for v in inner if type(v) not in _LEAVES}.values()]):
            return has_objects
    raise TranscriptError("too_deep", most=MAX_DEPTH)


def _plain(value: Any) -> Any:
    if type(value) in _LEAVES:
        return value
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    fields = value if isinstance(value, dict) else _fields(value)
    return value if fields is None else {name: _plain(each) for name, each in fields.items()}


def as_plain(data: Any) -> Any:
    """`data` in dicts and lists. A path into that leads to the same place in `data`."""
    return _plain(data) if _has_objects(data) else data
