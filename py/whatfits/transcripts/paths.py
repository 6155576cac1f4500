"""Reach into a transcript and change it, copying only what lies on the way to each change."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any


class Lens(ABC):
    """A step on a path that shows a value in another shape, as parsing does for JSON text."""

    @abstractmethod
    def open(self, value: Any) -> Any: ...

    @abstractmethod
    def close(self, value: Any, inside: Any) -> Any:
        """A copy of `value` that would open to `inside`."""


Step = str | int | Lens
Path = tuple[Step, ...]
REMOVED: Any = object()
"""As the new value at a path: take out what is there."""


def _inside(value: Any, step: Any) -> Any:
    if isinstance(step, Lens):
        return step.open(value)
    return value[step] if isinstance(value, dict | list | tuple) else getattr(value, step)


def follow(data: Any, path: Path) -> Any:
    for step in path:
        data = _inside(data, step)
    return data


def _with(value: Any, step: Any, new: Any) -> Any:
    """An SDK's object is copied as its own class."""
    if isinstance(step, Lens):
        return step.close(value, new)
    if isinstance(value, dict):
        changed = {**value, step: new}
        if new is REMOVED:
            del changed[step]
        return changed
    changed = copy.copy(value)
    new = None if new is REMOVED else new
    extra = getattr(changed, "__pydantic_extra__", None) or {}
    if step in extra:
        extra[step] = new
    else:
        object.__setattr__(changed, step, new)
    return changed


def _like(old: Any, new: Any) -> Any:
    """Where one class serves for every kind of block, as Google's does, a new block is of it."""
    is_same_class = (
        type(new) is dict and new.keys() <= getattr(type(old), "model_fields", {}).keys()
    )
    return type(old)(**new) if is_same_class and new else new


def replaced(data: Any, changes: Mapping[Path, Any]) -> Any:
    """A copy of `data` with a new value at each path."""
    if () in changes:
        return changes[()]
    by_step: dict[Any, dict[Path, Any]] = {}
    for path, value in changes.items():
        by_step.setdefault(path[0], {})[path[1:]] = value
    if not isinstance(data, dict) and type(next(iter(by_step), None)) is int:
        items = list(data)
        for step, inner in by_step.items():
            items[step] = _like(items[step], replaced(items[step], inner))
        return [each for each in items if each is not REMOVED]
    for step, inner in by_step.items():
        new = inner[()] if () in inner else replaced(_inside(data, step), inner)
        data = _with(data, step, new)
    return data
