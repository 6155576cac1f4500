"""The way into the Python that draws /agent/: JSON in, JSON out. It runs no code of a learner's."""

import gc
import json
from importlib import import_module

import jinja2

from whatfits.lab.agent.desk import Desk
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.templates import COMPILED, make_environment

gc.enable()
_desk: Desk


def handle(message: str, send_partial: object) -> str:
    global _desk
    request = json.loads(message)
    if "config" in request:
        templates = make_environment(jinja2.ModuleLoader(import_module(COMPILED).__path__))
        _desk = Desk(request["config"], Strings(request["strings"]), templates)
    return json.dumps(_desk.handle(request["events"]))
