"""Pyodide's core imports asyncio, and with it ssl, logging and sockets. Nothing here awaits."""

from typing import NoReturn


def get_event_loop() -> NoReturn:
    raise RuntimeError("this Python has no event loop, so it cannot wait for JavaScript")
