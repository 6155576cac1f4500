"""The browser's one way into Python: JSON in, JSON out."""

import gc
import json
from importlib import import_module

import jinja2

from whatfits.lab.strings import Strings
from whatfits.lab.templates import COMPILED, make_environment
from whatfits.lab.widget import Widget, WidgetConfig

_environment = make_environment(jinja2.ModuleLoader(import_module(COMPILED).__path__))
_widgets: dict[str, Widget] = {}

# What start-up made is here for good, so collections during an edit need not walk through it.
gc.freeze()
gc.enable()


def handle(message: str) -> str:
    """A widget's first request brings its `config` and the page's `strings`."""
    request = json.loads(message)
    if "config" in request:
        config = WidgetConfig(**request["config"])
        _widgets[config.id] = Widget(config, Strings(request["strings"]), _environment)
    return json.dumps(_widgets[request["id"]].handle(request["events"]), ensure_ascii=False)
