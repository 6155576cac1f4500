"""Runs first in an exercise's Python in the browser, so that a learner imports only real modules.

That Python starts from the widgets' snapshot, which holds the modules of stand_ins/.
"""

import gc
import importlib
import sys

for name in list(sys.modules):
    if name.partition(".")[0] in ("asyncio", "html", "jinja2", "random", "threading", "urllib"):
        del sys.modules[name]
importlib.reload(sys.modules["whatfits"])
gc.freeze()  # The library is here for good, so no collection needs to walk through it.
