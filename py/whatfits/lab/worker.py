"""The drawing worker's one way into Python: JSON in, JSON out."""

import gc
import json
from collections.abc import Callable
from importlib import import_module
from typing import Any

import jinja2

from whatfits.lab.kinds import open_widget
from whatfits.lab.progress import import_progress
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.counting import add_tokenizer
from whatfits.lab.shared.figure import FigureConfig
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.templates import COMPILED, make_environment
from whatfits.lab.shared.widget import Widget

__all__ = ["add_tokenizer", "handle"]

environment = make_environment(jinja2.ModuleLoader(import_module(COMPILED).__path__))
_widgets: dict[str, Widget] = {}
"""All the widgets of the page, by their ids. They share nothing but this Python."""

# The objects made at start-up are never freed, so the garbage collector can skip them.
gc.freeze()
gc.enable()


def _answer(request: dict[str, Any], send_partial: Callable[[str], None]) -> object:
    if "progress" in request:
        return import_progress(request["progress"], Strings(request["strings"]))
    # A widget's first request brings its config.
    if "config" in request:
        figure = request["config"].pop("figure")
        config = WidgetConfig(**request["config"], figure=figure and FigureConfig.from_json(figure))
        _widgets[config.id] = open_widget(config, Strings(request["strings"]), environment)
    widget = _widgets[request["id"]]

    def report_progress(work: str, done: float) -> None:
        send_partial(json.dumps({"work": work, "done": done}))

    widget.state.on_progress = report_progress
    return widget.handle(request["events"])


def handle(message: str, send_partial: Callable[[str], None]) -> str:
    return json.dumps(_answer(json.loads(message), send_partial), ensure_ascii=False)
