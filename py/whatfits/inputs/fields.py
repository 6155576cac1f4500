"""The kinds of value that a person can set, each read the same way from a form and from a file."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from whatfits.inputs.errors import InputError, excerpt


class Field(Protocol):
    def read(self, value: object) -> Any:
        """Return the checked value, or raise InputError."""


def _within(value: object, least: float, most: float, if_no_number: str) -> float:
    if isinstance(value, str):
        try:
            value = float(value)
        except ValueError:
            raise InputError(if_no_number) from None
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        raise InputError(if_no_number)
    if value < least:
        raise InputError("too_small", least=least)
    if value > most:
        raise InputError("too_large", most=most)
    return value


@dataclass(frozen=True)
class Whole:
    least: int
    most: int
    may_be_blank: bool = False

    def read(self, value: object) -> int | None:
        if self.may_be_blank and value in (None, ""):
            return None
        number = _within(value, self.least, self.most, "not_a_number")
        if number != int(number):
            raise InputError("fraction", value=number)
        return int(number)


@dataclass(frozen=True)
class Number:
    least: float
    most: float
    may_be_blank: bool = False
    step = "any"

    def read(self, value: object) -> float | None:
        if self.may_be_blank and value in (None, ""):
            return None
        number = _within(value, self.least, self.most, "not_any_number")
        return int(number) if number == int(number) else number


@dataclass(frozen=True)
class Flag:
    def read(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise InputError("not_a_flag")
        return value


@dataclass(frozen=True)
class Choice:
    options: tuple[str, ...]

    def read(self, value: object) -> str:
        choice = value.strip().lower() if isinstance(value, str) else None
        if choice not in self.options:
            raise self.refusal(value)
        return choice

    def refusal(self, value: object) -> InputError:
        return InputError("not_a_choice", value=excerpt(value), options=", ".join(self.options))


@dataclass(frozen=True)
class Text:
    def read(self, value: object) -> str:
        if not isinstance(value, str):
            raise InputError("not_text")
        if value.isascii():
            return value
        # JSON and JavaScript allow half of a surrogate pair, which no encoder will then take.
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass(frozen=True)
class Name:
    longest: int = 200
    may_be_blank: bool = False

    def read(self, value: object) -> str:
        name = Text().read(value)
        if not name.strip():
            if self.may_be_blank:
                return ""
            raise InputError("empty")
        if len(name) > self.longest:
            raise InputError("too_long", most=self.longest)
        return name


@dataclass(frozen=True)
class Names:
    """A list in a file; one per line in a form."""

    most: int = 50

    def read(self, value: object) -> tuple[str, ...]:
        if isinstance(value, str):
            value = [line.strip() for line in value.splitlines() if line.strip()]
        if not isinstance(value, list):
            raise InputError("not_a_list")
        if len(value) > self.most:
            raise InputError("too_many", most=self.most)
        return tuple(dict.fromkeys(map(Name().read, value)))


class Among:
    """Some of the `known` names."""

    def __init__(self, *known: str) -> None:
        self._known = known

    def read(self, value: object) -> tuple[str, ...]:
        check_names(names := Names().read(value), self._known)
        return names


@dataclass(frozen=True)
class Table:
    """An object with known members."""

    fields: Mapping[str, Field]
    needed: tuple[str, ...] = ()

    def read(self, value: object) -> dict[str, Any]:
        return read_object(value, self.fields, self.needed)


@dataclass(frozen=True)
class Many:
    """A list whose members are all read by one field."""

    field: Field
    most: int

    def read(self, value: object) -> list[Any]:
        if not isinstance(value, list):
            raise InputError("not_a_list")
        if len(value) > self.most:
            raise InputError("too_many", most=self.most)
        members = []
        for number, member in enumerate(value, start=1):
            try:
                members.append(self.field.read(member))
            except InputError as error:
                raise error.at(str(number)) from None
        return members


@dataclass(frozen=True)
class Each:
    """An object whose members may have any names, and are all read by one field."""

    field: Field

    def read(self, value: object) -> dict[str, Any]:
        names = value if isinstance(value, dict) else ()
        return read_object(value, dict.fromkeys(names, self.field))


def as_typed(value: object) -> object:
    """A value as its form control holds it."""
    return "\n".join(value) if isinstance(value, tuple) else "" if value is None else value


def check_names(names: Collection[str], known: Collection[str]) -> None:
    """Refuse a name that is not known, since ignoring a typo would silently change the result."""
    for name in names:
        if name not in known:
            from difflib import get_close_matches  # Slow to import, and seldom needed.

            nearest = get_close_matches(name[:100].lower(), known, n=1, cutoff=0)
            raise InputError("unknown_name", name=excerpt(name), nearest="".join(nearest))


def check_unique(keys: Iterable[str]) -> None:
    seen = set()
    for key in keys:
        if key in seen:
            raise InputError("duplicate_key", key=excerpt(key))
        seen.add(key)


def read_object(
    data: object, fields: Mapping[str, Field], needed: Collection[str] = ()
) -> dict[str, Any]:
    """Read each member of a JSON object by its field."""
    if not isinstance(data, dict):
        raise InputError("not_an_object")
    check_names(data, fields)
    for name in needed:
        if name not in data:
            raise InputError("missing", name=name)
    values = {}
    for name, value in data.items():
        try:
            values[name] = fields[name].read(value)
        except InputError as error:
            raise error.at(excerpt(name)) from None
    return values
