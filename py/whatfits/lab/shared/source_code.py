"""Write one of the library's values as the Python that makes it."""

from collections.abc import Callable
from dataclasses import is_dataclass
from types import FunctionType

import whatfits
from whatfits.lab.shared.settings import stated_fields

WIDTH = 80


class Imports:
    """The import lines of a script. It starts with these `public` names."""

    def __init__(self, *public: str) -> None:
        self.public = set(public)
        self.others: dict[str, str] = {}
        """Names that `whatfits` does not export, each with its module."""

    def add(self, thing: Callable[..., object]) -> str:
        if (name := thing.__name__) in whatfits.__all__:
            self.public.add(name)
        else:
            self.others[name] = thing.__module__
        return name

    def __str__(self) -> str:
        public = "".join(f"    {name},\n" for name in sorted(self.public))
        others = (f"\nfrom {module} import {name}" for name, module in self.others.items())
        return f"from whatfits import (\n{public}){''.join(others)}"


def source_of(
    value: object, imports: Imports, depth: int = 0, text: Callable[[str], str] = repr
) -> str:
    """Adds what it uses to `imports`. Fields with their default value are left out."""

    def inner(member: object) -> str:
        return source_of(member, imports, depth + 1, text)

    def group(opening: str, members: list[str], closing: str) -> str:
        line, indent = opening + ", ".join(members) + closing, "\n" + "    " * depth
        if "\n" not in line and len(line) + len(indent) <= WIDTH:
            return line
        return opening + "".join(f"{indent}    {each}," for each in members) + indent + closing

    if isinstance(value, list):
        return group("[", [*map(inner, value)], "]")
    if is_dataclass(value):
        name = imports.add(type(value))
        given = [f"{field}={inner(member)}" for field, member in stated_fields(value).items()]
        return group(f"{name}(", given, ")")
    if isinstance(value, FunctionType):
        return imports.add(value)
    # repr() is what keeps a person's text a string literal, whatever it contains.
    return text(value) if isinstance(value, str) else repr(value)
