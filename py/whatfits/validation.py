"""Refuse a wrong argument where it enters the library, so that the code behind need not ask.

A dataclass says what it takes in its annotations, and `@checked` holds it to them.
"""

import inspect
import operator
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

T = TypeVar("T")
Check = Callable[[str, Any], None]
"""Takes a name for the message, and the value."""
NOT_ASYNC = "must not be async. Pass a plain function, and call ours through asyncio.to_thread"


def check_type(name: str, value: object, *expected: type) -> None:
    # Python counts True as an int, but as a size or a priority it is always a slip.
    if not isinstance(value, expected) or (isinstance(value, bool) and int in expected):
        wanted = " or ".join(kind.__name__ for kind in expected)
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {choices}, not {value!r}")


def check_function(name: str, value: object) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}")
    if any(map(inspect.iscoroutinefunction, (value, type(value).__call__))):
        raise TypeError(f"{name} {NOT_ASYNC}")


def check_count(name: str, value: int, *, least: int = 0) -> None:
    check_type(name, value, int)
    at_least(least)(name, value)


def as_size(size: Any) -> int:
    """What a caller's counter returned. NumPy's integers will do."""
    if type(size) is int and size >= 0:
        return size
    if not hasattr(size, "__index__"):
        raise TypeError(f"the counter must return an int, not {type(size).__name__}")
    if size < 0:
        raise ValueError(f"the counter returned {size}, and a size cannot be negative")
    return operator.index(size)


def distinct(values: Iterable[T], kind: type[T], field: str, label: str) -> list[T]:
    """List the values. Two with the same `field` are refused: nothing could say which it meant."""
    found: dict[object, T] = {}
    for value in values:
        if type(value) is not kind:
            check_type("each member", value, kind)
        if (name := getattr(value, field)) in found:
            raise ValueError(f"duplicate {label} {name!r}")
        found[name] = value
    return list(found.values())


def such_that(holds: Callable[[Any], object], otherwise: str) -> Check:
    """`otherwise` follows the name in the message, and may show the value as `{}`."""

    def check(name: str, value: object) -> None:
        if not holds(value):
            raise ValueError(f"{name} {otherwise.format(value)}")

    return check


def one_of(choices: Collection[str]) -> Check:
    return lambda name, value: check_choice(name, value, choices)


def at_least(least: int) -> Check:
    problem = f"must be at least {least}, not {{}}" if least else "must not be negative, but is {}"
    return such_that(partial(operator.le, least), problem)


def each(annotation: object) -> Check:
    """A collection's members are checked only where this says so, since there may be many."""
    check_member = _check_for(annotation)

    def check(name: str, members: Iterable[object]) -> None:
        for member in members:
            check_member(f"each of {name}", member)

    return check


def callable_like(example: str, noun: str) -> Check:
    """Passing the class itself, without its brackets, is a common slip."""

    def check(name: str, value: object) -> None:
        if isinstance(value, type) or not callable(value):
            raise TypeError(f"{noun} is a function or an object like {example}, not {value!r}")
        check_function(noun, value)

    return check


def _check_sequence(name: str, value: object) -> None:
    # An iterator would be spent by its first use, and be empty at the second.
    if not isinstance(value, list | tuple):
        raise TypeError(f"{name} must be a list or a tuple, not {type(value).__name__}")


def _options(annotation: object) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _types(annotation: object) -> tuple[type, ...]:
    kinds = [get_origin(option) or option for option in _options(annotation)]
    return tuple(one for kind in kinds for one in ((int, float) if kind is float else (kind,)))


def _check_for(annotation: Any) -> Check:
    origin, arguments, options = get_origin(annotation), get_args(annotation), _options(annotation)
    if len(options) == 2 and options[1] is NoneType:
        if_given = _check_for(options[0])
        return lambda name, value: None if value is None else if_given(name, value)
    is_protocol = origin is None and getattr(annotation, "_is_protocol", False)
    if annotation is object or is_protocol:
        return lambda name, value: None
    if origin is Annotated:
        base, *extras = arguments
        checks = [_check_for(base), *extras]

        def check_all(name: str, value: object) -> None:
            for check in checks:
                check(name, value)

        return check_all
    if origin is Literal:
        return one_of(arguments)
    if origin is Callable:
        return check_function
    if origin is Sequence:
        return _check_sequence
    expected = _types(annotation)
    return lambda name, value: check_type(name, value, *expected)


def checked(cls: type[T]) -> type[T]:
    """Goes under `@dataclass`. It checks each field, then calls the class's own `__post_init__`."""
    fields = [
        (name, set(_types(annotation)), _check_for(annotation))
        for name, annotation in inspect.get_annotations(cls).items()
        if annotation is not KW_ONLY
    ]
    check_together = getattr(cls, "__post_init__", None)

    def __post_init__(self: T) -> None:
        for name, plainly_right, check in fields:
            if type(value := getattr(self, name)) not in plainly_right:
                try:
                    check(name, value)
                except ValueError as error:
                    key = getattr(self, "key", "")  # It says which of many items is meant.
                    subject = f"the {name} of {key!r}" if key else name
                    raise ValueError(str(error).replace(name, subject, 1)) from None
        if check_together:
            check_together(self)

    cls.__post_init__ = __post_init__  # type: ignore[attr-defined]
    return cls


Count = Annotated[int, at_least(0)]
Positive = Annotated[int, at_least(1)]
Amount = Annotated[float, at_least(0)]
# NaN compares false with everything, so sorting by it would depend on the input order.
Sortable = Annotated[float, such_that(lambda number: number == number, "is NaN")]
Share = Annotated[
    float,
    such_that(
        lambda share: 0 < share <= 1, "is a share of the budget, above 0 and up to 1, not {}"
    ),
]
NonEmpty = Annotated[str, such_that(bool, "must not be empty")]
Texts = Annotated[tuple[str, ...], each(str)]
