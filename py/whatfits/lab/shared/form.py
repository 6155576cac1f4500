"""Fields as the macros of site/templates/widget/controls.html see them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whatfits.inputs.fields import Field, as_typed
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.editor import Refusal
from whatfits.lab.shared.strings import Strings


def element_id(widget_id: str, *path: str | int | None) -> str:
    """`element_id("w", 3, "key")` is the key field of row 3."""
    return "-".join(str(each) for each in (widget_id, *path) if each is not None)


class Control(NamedTuple):
    id: str
    name: str
    field: Field
    value: object
    problem: str
    is_locked: bool


class Form(NamedTuple):
    """The settings, or with a `row` the fields of one item. Equal forms are drawn alike."""

    config: WidgetConfig
    t: Strings
    fields: Mapping[str, Field]
    values: object
    """It has an attribute for each field."""
    refusals: Mapping[str, Refusal]
    row: int | None = None
    blanks: Mapping[str, object] = {}
    """What an empty number field stands for."""
    choices: Mapping[str, Sequence[str]] = {}
    """What a field offers, where that depends on the scenario."""

    def control(self, name: str) -> Control:
        if refusal := self.refusals.get(name):
            value, problem = refusal.value, self.t.explain(refusal.error)
        else:
            value, problem = as_typed(getattr(self.values, name)), ""
        id, is_locked = (
            element_id(self.config.id, self.row, name),
            self.config.locks(name, self.row),
        )
        return Control(id, name, self.fields[name], value, problem, is_locked)
