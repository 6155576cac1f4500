"""End a lesson's code that runs for too long on the host."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from whatfits.lab.exercise.running import TimeUp

SECONDS = 30


@contextmanager
def time_limit() -> Iterator[None]:
    """Raises TimeUp in this thread, as a signal could not on Windows. A call into C ends first."""
    thread, is_done = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def interrupt() -> None:
        wait: float = SECONDS
        while not is_done.wait(wait):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TimeUp))
            wait = 1  # Again, in case a bare `except` has swallowed it.

    threading.Thread(target=interrupt, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()
