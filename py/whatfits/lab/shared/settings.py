"""Declare a setting once, as a field of its scenario. Forms, files and lessons all read that."""

from dataclasses import MISSING, field, fields
from functools import cache
from typing import Any

from whatfits.inputs.fields import Choice, Field, Whole

MAX_WINDOW = 10_000_000


def setting(reader: Field, default: object, group: str = "", **effect: object) -> Any:
    """`group` is its heading in the form. `effect` is for the scenario's own code to look up."""
    return field(default=default, metadata={"reader": reader, "group": group, **effect})


@cache
def declared(scenario: type, what: str) -> dict[str, Any]:
    """For each setting that was declared with `what`, such as "reader" or "rule", that value."""
    return {each.name: each.metadata[what] for each in fields(scenario) if what in each.metadata}


def settings_of(scenario: type) -> dict[str, Field]:
    """Every scenario has a `window` too."""
    return {"window": Whole(1, MAX_WINDOW), **declared(scenario, "reader")}


@cache
def by_group(scenario: type) -> dict[str, dict[str, Field]]:
    groups: dict[str, dict[str, Field]] = {}
    for name, group in declared(scenario, "group").items():
        if group:
            groups.setdefault(group, {})[name] = declared(scenario, "reader")[name]
    return groups


@cache
def _defaults(kind: type) -> dict[str, object]:
    return {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(kind)
    }


def stated_fields(owner: object) -> dict[str, Any]:
    """The fields of a dataclass that do not have their default value."""
    kind: type = type(owner)
    return {
        name: value
        for name, default in _defaults(kind).items()
        if (value := getattr(owner, name)) != default
    }


def check_choices(scenario: object) -> None:
    """A lesson's checks can make a scenario directly, and a mistyped name must not pass."""
    kind: type = type(scenario)
    for name, reader in declared(kind, "reader").items():
        if isinstance(reader, Choice) and (value := getattr(scenario, name)) not in reader.options:
            raise reader.refusal(value).at(name)
