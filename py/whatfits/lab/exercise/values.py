"""Values as plain data, to pass between the learner's Python and the judge's.

Whatever the learner's side sends, decoding builds only values and classes that the judge already
has. So an answer cannot bring behaviour along, such as an `__eq__` that agrees with everything.
"""

import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, lru_cache, reduce
from importlib import import_module
from types import FunctionType
from typing import Any, cast

from whatfits.core.items import ContextItem

LESSON_MODULE = "checks"
MOST_DEPTH = 30
Encoded = Any
"""None, a str, a small int, or a tuple that starts with a tag. JSON makes lists of the tuples."""

_LIBRARY = ("whatfits.core.", "whatfits.transcripts.")
_COLLECTIONS: Mapping[str, Any] = {k.__name__: k for k in (list, tuple, set, frozenset, deque)}
# Each is made again from the arguments that its `__reduce__` gives.
_STANDARD = {
    *(f"datetime.{name}" for name in ("date", "datetime", "time", "timedelta", "timezone")),
    *("builtins.range", "collections.Counter", "decimal.Decimal", "fractions.Fraction"),
}


def _name(thing: Any) -> tuple[str, str]:
    return str(thing.__module__), thing.__qualname__


def _is_shared(thing: Any) -> bool:
    """Whether both sides have this class or function."""
    module, name = _name(thing)
    is_lessons_class = module == LESSON_MODULE and isinstance(thing, type)
    return (module.startswith(_LIBRARY) or is_lessons_class) and "<" not in name


@lru_cache(maxsize=256)
def _shared_base(kind: Any) -> type | None:
    return next(filter(_is_shared, kind.__mro__), None)


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind))


class Codec(ABC):
    def __init__(self, lesson_names: Mapping[str, Any], items: Sequence[ContextItem]) -> None:
        self._lesson_names, self._items = lesson_names, items
        self.lesson_classes: set[str] = set()
        """Those of checks.py that have been encoded, and that the other side will need."""

    @abstractmethod
    def _number_of(self, item: ContextItem) -> int | None:
        """A replay passes the same items hundreds of times, so both sides keep a list of them."""

    @abstractmethod
    def _encode_other(self, value: object) -> Encoded:
        """For what is not data, such as a function."""

    @abstractmethod
    def _decode_other(self, tag: str, *parts: Any) -> Any: ...

    def encode(self, value: Any, depth: int = 0) -> Encoded:
        kind = type(value)
        if value is None or kind is str or (kind is int and abs(value) < 2**53):
            return value
        if kind is ContextItem and (number := self._number_of(value)) is not None:
            return "item", number
        if kind is bool:  # As keys, True, 1 and 1.0 would be the same.
            return "bool", int(value)
        if depth > MOST_DEPTH:
            return self._encode_other(value)

        def inner(members: Any) -> tuple[Encoded, ...]:
            return tuple([m if type(m) is str else self.encode(m, depth + 1) for m in members])

        if kind in (list, tuple):
            return kind.__name__, inner(value)
        if isinstance(value, type | FunctionType) and _is_shared(value):
            return "named", *self._sending(value)
        if isinstance(value, BaseException):
            state = {k: v for k, v in vars(value).items() if not k.startswith("_")}
            bases = tuple(self._sending(base) for base in kind.__mro__)
            return "error", bases, inner(value.args), tuple(state), inner(state.values())
        if shared := _shared_base(cast(Hashable, kind)):
            if isinstance(value, Enum | tuple):
                given = [value.value] if isinstance(value, Enum) else value
                return "made", *self._sending(shared), inner(given)
            names = _field_names(shared) if is_dataclass(shared) else ()
            names = (
                *names,
                *(each for each in getattr(value, "__dict__", ()) if each not in names),
            )
            return (
                "object",
                *self._sending(shared),
                names,
                inner([getattr(value, n) for n in names]),
            )
        if ".".join(_name(kind)) in _STANDARD:
            return "standard", *_name(kind), inner(value.__reduce__()[1])
        if isinstance(value, dict):
            return "dict", inner(value), inner(value.values())
        for tag, collection in _COLLECTIONS.items():
            if isinstance(value, collection):
                return tag, inner(value)
        if isinstance(value, str):
            return "".join(str.__iter__(value))
        if isinstance(value, int | float | bytes):
            tag = next(each.__name__ for each in (int, float, bytes) if isinstance(value, each))
            return tag, hex(value) if isinstance(value, int) else value.hex()
        return self._encode_other(value)

    def _sending(self, thing: Any) -> tuple[str, str]:
        if thing.__module__ == LESSON_MODULE:
            self.lesson_classes.add(thing.__qualname__.partition(".")[0])
        return _name(thing)

    def decode(self, data: Encoded) -> Any:
        """Raises an Exception for anything that `encode` could not have given."""
        if data is None or type(data) in (str, int):
            return data
        if data[0] == "item":  # By far the commonest.
            return self._items[data[1]]

        def inner(members: Any) -> list[Any]:
            return [each if type(each) is str else self.decode(each) for each in members]

        match data:
            case "bool", number:
                return bool(number)
            case tag, members if tag in _COLLECTIONS:
                return _COLLECTIONS[tag](inner(members))
            case "object", module, name, names, values:
                value = object.__new__(self._shared(module, name))
                return self._filled(value, names, inner(values))
            case "dict", keys, values:
                return dict(zip(inner(keys), inner(values), strict=True))
            case "int", digits:
                return int(digits, 16)
            case "float", digits:
                return float.fromhex(digits)
            case "bytes", digits:
                return bytes.fromhex(digits)
            case "named", module, name:
                return self._shared(module, name)
            case "made", module, name, given if issubclass(
                kind := self._shared(module, name), Enum | tuple
            ):
                return kind(*inner(given))
            case "standard", module, name, given if f"{module}.{name}" in _STANDARD:
                return getattr(import_module(module), name)(*inner(given))
            case "error", bases, arguments, names, values:
                kind = next(filter(None, (self._error_class(*base) for base in bases)), Exception)
                error = kind.__new__(kind)
                error.args = tuple(inner(arguments))
                return self._filled(error, names, inner(values))
        return self._decode_other(*data)

    def _filled(self, value: Any, names: Any, members: list[Any]) -> Any:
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
