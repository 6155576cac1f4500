"""Goes with the stand-in for asyncio."""

# Unused, but a snapshot expects JavaScript's objects in the order that the real module takes them.
from pyodide_js._api import scheduleCallback  # noqa: F401


def _initialize_event_loop() -> None:
    """Pyodide calls this as it starts."""
