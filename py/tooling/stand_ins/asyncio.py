"""Pyodide's core imports asyncio, and with it ssl, logging and sockets. Drawing never awaits."""

from typing import NoReturn


def get_event_loop() -> NoReturn:
    raise RuntimeError("the worker that draws widgets has no event loop")
