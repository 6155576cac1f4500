"""No package is ever loaded. Pyodide only uses these names as it starts."""

from collections import UserString

from pyodide_js import loadedPackages  # noqa: F401 (see webloop.py)

# It calls their __str__ from JavaScript, where a plain str would have none.
SITE_PACKAGES = UserString("/lib/site-packages")
DSO_DIR = UserString("/usr/lib")


def init_loaded_packages() -> None:
    """There are none to record."""
