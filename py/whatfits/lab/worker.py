"""The drawing worker's one way into Python: JSON in, JSON out."""

import gc
import json
from importlib import import_module
from typing import Any

import jinja2

from whatfits.lab.config import WidgetConfig
from whatfits.lab.counting import add_tokenizer
from whatfits.lab.progress import import_progress
from whatfits.lab.strings import Strings
from whatfits.lab.templates import COMPILED, make_environment
from whatfits.lab.widget import Widget, open_widget

__all__ = ["add_tokenizer", "handle"]

environment = make_environment(jinja2.ModuleLoader(import_module(COMPILED).__path__))
_widgets: dict[str, Widget[Any]] = {}

# What start-up made is here for good, so collections during an edit need not walk through it.
gc.freeze()
gc.enable()


def _answer(request: dict[str, Any]) -> object:
    if "progress" in request:
        return import_progress(request["progress"], request["file"], Strings(request["strings"]))
    # A widget's first request brings its config.
    if "config" in request:
        config = WidgetConfig(**request["config"])
        _widgets[config.id] = open_widget(config, Strings(request["strings"]), environment)
    return _widgets[request["id"]].handle(request["events"])


def handle(message: str) -> str:
    return json.dumps(_answer(json.loads(message)), ensure_ascii=False)
