"""The boxes and lists that a lesson's challenge lets a learner set."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from whatfits.course.authoring.plan import Plan
from whatfits.inputs.fields import Choice, Flag
from whatfits.lab.packer.scenario import ITEM_FIELDS


class Setting(NamedTuple):
    key: str
    """The key of the item that it belongs to, or "" for a setting of the whole scenario."""
    name: str
    value: object

    def holds_in(self, scenario: Any) -> bool:
        owner = next(i for i in scenario.items if i.key == self.key) if self.key else scenario
        return bool(getattr(owner, self.name) == self.value)


def switches(plan: Plan, scenario: Any) -> Iterator[list[Setting]]:
    """For each box or list, every way to set it. Texts and numbers have too many to list."""
    for place in plan.goals["may_change"]:
        key, _, name = place.rpartition(".")
        field = (ITEM_FIELDS if key else plan.kind.settings)[name]
        if isinstance(field, Choice | Flag):
            values = field.options if isinstance(field, Choice) else (False, True)
            for each in [item.key for item in scenario.items] if key == "*" else [key]:
                yield [Setting(each, name, value) for value in values]


def as_changes(settings: Iterable[Setting]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for key, name, value in settings:
        (changes.setdefault("items", {}).setdefault(key, {}) if key else changes)[name] = value
    return changes
