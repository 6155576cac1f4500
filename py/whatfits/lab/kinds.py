"""The kinds of widget. Each is a folder here, with templates of the same name.

They are imported on demand, so that a page starts with only the code of its own widget.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.kind import WidgetKind
from whatfits.lab.shared.strings import Strings

if TYPE_CHECKING:  # The exercise worker has no Jinja.
    import jinja2

    from whatfits.lab.shared.widget import Widget

KINDS: Mapping[str, str] = {
    "packer": "whatfits-scenario",
    "replay": "whatfits-run",
    "transcript": "whatfits-request",
}
"""For each kind, the format of the scenario.json by which a lesson chooses it."""


def kind_named(name: str) -> WidgetKind[Any]:
    kind: WidgetKind[Any] = import_module(f"whatfits.lab.{name}.kind").KIND
    return kind


def kind_for(format: object) -> WidgetKind[Any]:
    """An unknown format counts as the packer's, whose reader then says what is wrong with it."""
    return kind_named(next((k for k, own in KINDS.items() if own == format), "packer"))


def open_widget(config: WidgetConfig, t: Strings, templates: "jinja2.Environment") -> "Widget":
    from whatfits.lab.shared.widget import Widget

    return Widget(import_module(f"whatfits.lab.{config.kind}.widget").WIDGET, config, t, templates)
