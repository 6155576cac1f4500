"""Goes with the stand-in for asyncio."""


def _initialize_event_loop() -> None:
    """Pyodide calls this as it starts."""
