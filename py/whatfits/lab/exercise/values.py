"""Values as JSON, to pass between the learner's Python and the judge's.

What JSON has is written as JSON. Anything else is an object such as {"$py": ["tuple", [1, 2]]}.
Whatever the learner's side sends, decoding builds only values and classes that the judge already
has. So an answer cannot bring behaviour along, such as an `__eq__` that agrees with everything.
"""

import base64
import json
import pickle
import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache, partial, reduce
from importlib import import_module
from types import FunctionType
from typing import Any, cast

from whatfits.core.items import ContextItem

LESSON_MODULE = "checks"
_MOST_DEPTH = 30
_TAG = "$py"
_LIBRARY = ("whatfits.core.", "whatfits.transcripts.")
_COLLECTIONS: Mapping[str, Any] = {k.__name__: k for k in (tuple, set, frozenset, deque)}
# Each of these is made again from the arguments that its `__reduce__` gives.
_STANDARD = {
    *(f"datetime.{name}" for name in ("date", "datetime", "time", "timedelta", "timezone")),
    *("builtins.range", "collections.Counter", "decimal.Decimal", "fractions.Fraction"),
}


def tagged(*parts: object) -> object:
    return {_TAG: parts}


def pickled(value: object) -> str:
    """Only the judge sends pickles. The learner's side may trust it, but not the reverse."""
    return base64.b64encode(pickle.dumps(value)).decode()


def unpickled(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


def _name(thing: Any) -> tuple[str, str]:
    return str(thing.__module__), thing.__qualname__


def _is_shared(thing: Any) -> bool:
    """Whether both sides have this class or function."""
    module, name = _name(thing)
    is_lessons_class = module == LESSON_MODULE and isinstance(thing, type)
    return (module.startswith(_LIBRARY) or is_lessons_class) and "<" not in name


@lru_cache(maxsize=256)
def _shared_base(kind: Any) -> tuple[Any, list[str]]:
    """The nearest class that both sides have, if there is one, and the names of its fields."""
    shared = next(filter(_is_shared, kind.__mro__), None)
    return shared, [each.name for each in fields(shared)] if is_dataclass(shared) else []


class Codec(ABC):
    """One end of one batch of calls."""

    def __init__(self, lesson_names: Mapping[str, Any]) -> None:
        self._lesson_names = lesson_names
        self._decoder = json.JSONDecoder(object_hook=self._decode)
        self.items: list[ContextItem] = []
        """A replay passes the same items hundreds of times, so both ends know them by number."""
        self.lesson_classes: set[str] = set()
        """The classes of checks.py that have been encoded, which the other side will need."""

    @abstractmethod
    def _number_of(self, item: ContextItem) -> int | None: ...

    @abstractmethod
    def _encode_other(self, value: object) -> object:
        """Stands for a value that is not data, such as a function."""

    @abstractmethod
    def _decode_other(self, tag: str, *parts: Any) -> Any: ...

    def dumps(self, value: object) -> str:
        return json.dumps(self.encode(value))

    def loads(self, text: str) -> Any:
        """Raises an Exception for anything that `dumps` could not have given."""
        return self._decoder.decode(text)

    def encode(self, value: Any, depth: int = 0) -> object:
        kind = type(value)
        if value is None or kind in (str, bool, float) or (kind is int and abs(value) < 2**53):
            return value
        if kind is ContextItem and (number := self._number_of(value)) is not None:
            return {_TAG: ("item", number)}
        if depth > _MOST_DEPTH:
            return self._encode_other(value)

        # Plain data is most of what is sent, so its texts are passed on without a call each.
        if kind is dict and _TAG not in value and {*map(type, value)} <= {str}:
            return {k: v if type(v) is str else self.encode(v, depth + 1) for k, v in value.items()}
        if kind is not list:
            return self._encode_object(value, depth)
        is_items = value and {*map(type, value)} == {ContextItem}
        if is_items and None not in (numbers := [*map(self._number_of, value)]):
            return {_TAG: ("items", numbers)}  # This is most of what a replay sends.
        return self._encode_each(value, depth)

    def _encode_each(self, members: Iterable[object], depth: int) -> list[object]:
        return [m if type(m) is str else self.encode(m, depth + 1) for m in members]

    def _encode_object(self, value: Any, depth: int) -> object:
        kind, inner = type(value), partial(self._encode_each, depth=depth)
        if isinstance(value, type | FunctionType) and _is_shared(value):
            return tagged("named", *self._sending(value))
        if isinstance(value, BaseException):
            state = {k: v for k, v in vars(value).items() if not k.startswith("_")}
            bases = [self._sending(base) for base in kind.__mro__]
            return tagged("error", bases, inner(value.args), [*state], inner(state.values()))
        shared, names = _shared_base(cast(Hashable, kind))
        if shared and isinstance(value, Enum | tuple):
            given = [value.value] if isinstance(value, Enum) else value
            return tagged("made", *self._sending(shared), inner(given))
        if shared:
            names = [*dict.fromkeys([*names, *getattr(value, "__dict__", ())])]
            members = inner([getattr(value, name) for name in names])
            return tagged("object", *self._sending(shared), names, members)
        if ".".join(_name(kind)) in _STANDARD:
            return tagged("standard", *_name(kind), inner(value.__reduce__()[1]))
        # A subclass that the other side lacks arrives as the built-in class that it extends.
        if isinstance(value, list):
            return inner(value)
        if isinstance(value, dict):
            return tagged("dict", inner(value), inner(value.values()))
        for tag, collection in _COLLECTIONS.items():
            if isinstance(value, collection):
                return tagged(tag, inner(value))
        if isinstance(value, str | float):
            return value
        if isinstance(value, int):
            return tagged("int", hex(value))
        if isinstance(value, bytes):
            return tagged("bytes", value.hex())
        return self._encode_other(value)

    def _sending(self, thing: Any) -> tuple[str, str]:
        if thing.__module__ == LESSON_MODULE:
            self.lesson_classes.add(thing.__qualname__.partition(".")[0])
        return _name(thing)

    def _decode(self, data: dict[str, Any]) -> Any:
        """JSON's parser calls this for each object, once its members have been decoded."""
        if _TAG not in data:
            return data
        match data[_TAG]:
            case "items", numbers:
                return [self.items[number] for number in numbers]
            case "item", number:
                return self.items[number]
            case tag, members if tag in _COLLECTIONS:
                return _COLLECTIONS[tag](members)
            case "object", module, name, names, members:
                return self._filled(object.__new__(self._shared(module, name)), names, members)
            case "dict", keys, members:
                return dict(zip(keys, members, strict=True))
            case "int", digits:
                return int(digits, 16)
            case "bytes", digits:
                return bytes.fromhex(digits)
            case "named", module, name:
                return self._shared(module, name)
            case "made", module, name, given if issubclass(
                kind := self._shared(module, name), Enum | tuple
            ):
                return kind(*given)
            case "standard", module, name, given if f"{module}.{name}" in _STANDARD:
                return getattr(import_module(module), name)(*given)
            case "error", bases, arguments, names, members:
                kind = next(filter(None, (self._error_class(*base) for base in bases)), Exception)
                error = kind.__new__(kind)
                error.args = tuple(arguments)
                return self._filled(error, names, members)
        return self._decode_other(*data[_TAG])

    def _filled(self, value: Any, names: Any, members: Any) -> Any:
        for name, member in zip(names, members, strict=True):
            if name.startswith("__"):
                raise ValueError(name)
            object.__setattr__(value, name, member)
        return value

    def _find(self, module: str, name: str) -> Any:
        first, *rest = name.split(".")
        names = self._lesson_names if module == LESSON_MODULE else vars(sys.modules[module])
        return reduce(getattr, rest, names[first])

    def _shared(self, module: str, name: str) -> Any:
        if not _is_shared(found := self._find(module, name)):
            raise ValueError(name)
        return found

    def _error_class(self, module: str, name: str) -> Any:
        """None for a class of the learner's own, whose nearest known base then stands for it."""
        try:
            found = self._find(module, name) if module != "your_code" else None
        except (LookupError, AttributeError):
            return None
        return found if isinstance(found, type) and issubclass(found, Exception) else None
