"""Runs in the browser, where it exchanges the stand-ins for the real modules.

An exercise's Python starts from the drawing worker's snapshot, since starting afresh is slow.
bytecode.py puts this into the zip, followed by a line that calls `exchange`.
"""

import importlib
import sys

# These have taken names from a stand-in, and would go on using them.
_THEIR_USERS = ("jinja2", "markupsafe", "html", "urllib")


def exchange(stand_ins: list[str]) -> None:
    packages = {name.partition(".")[0] for name in stand_ins} - {"pyodide", "whatfits"}
    for name in list(sys.modules):
        if name.partition(".")[0] in (*packages, *_THEIR_USERS):
            del sys.modules[name]
    importlib.reload(sys.modules["whatfits"])
