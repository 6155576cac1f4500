"""Runs first in an exercise's Python, in the browser.

That Python starts from the drawing worker's snapshot, since starting afresh is slow, and from a zip
with only the usual modules. bytecode.py adds a last line here that calls `exchange`.
"""

import gc
import importlib
import sys

# These have taken names from a stand-in, and would go on using them.
_THEIR_USERS = ("jinja2", "markupsafe", "html", "urllib")

is_lacking = False
"""Once this is true, the page starts again with the whole standard library."""


class _Lacking(BaseException):
    """No ImportError, which code might catch and take for the truth."""


class _LastFinder:
    def find_spec(self, name: str, *_: object) -> None:
        global is_lacking
        if name in importlib.import_module("whatfits_left_out").NAMES.split():
            is_lacking = True
            raise _Lacking


def exchange(stand_ins: list[str]) -> None:
    """Exchanges the snapshot's stand-ins for the real modules."""
    packages = {name.partition(".")[0] for name in stand_ins} - {"pyodide", "whatfits"}
    for name in list(sys.modules):
        if name.partition(".")[0] in (*packages, *_THEIR_USERS):
            del sys.modules[name]
    importlib.reload(sys.modules["whatfits"])
    sys.meta_path.append(_LastFinder())
    gc.freeze()  # The library is here for good, so no collection need walk through it.
