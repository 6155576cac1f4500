"""Processes that run jobs, and that can be ended at any moment.

The standard pools share one queue, and so can hang when a process is ended in mid-job. Here each
has a pipe of its own, which also tells either end when the other has gone.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from whatfits.course.errors import CourseError

T = TypeVar("T")


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not hand this down.
    with suppress(EOFError, ConnectionError):
        while True:
            job = pipe.recv()
            try:
                reply: object = [job()]
            except CourseError as error:
                reply = error
            except Exception:
                reply = None  # The build repeats the job, and so gets the error with its traceback.
            pipe.send(reply)


class Processes:
    def __init__(self, count: int) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would break a server's threads.
        self._by_pipe: dict[Any, multiprocessing.process.BaseProcess] = {}
        with ExitStack() as stack:
            # Ctrl+C is for this process to handle. The new ones ignore it from their very start.
            if threading.current_thread() is threading.main_thread():
                handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
                stack.callback(signal.signal, signal.SIGINT, handler)
            for _ in range(count):
                ours, theirs = context.Pipe()
                self._by_pipe[ours] = context.Process(target=_work, args=[theirs], daemon=True)
                self._by_pipe[ours].start()
                theirs.close()

    def results(self, jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
        """In the jobs' order. After an error, all that is left to do is to `close`."""
        waiting, idle = enumerate(jobs), [*self._by_pipe]
        busy: dict[Any, int] = {}
        replies: dict[int, Any] = {}
        for number, job in enumerate(jobs):
            try:
                while number not in replies:
                    while idle and (following := next(waiting, None)):
                        busy[pipe := idle.pop()] = following[0]
                        pipe.send(following[1])
                    ready: list[Any] = wait([*busy])
                    for pipe in ready:
                        replies[busy.pop(pipe)] = pipe.recv()
                    idle += ready
            except (EOFError, OSError):
                raise CourseError("a process of the build died. Memory may have run out.") from None
            if isinstance(reply := replies.pop(number), CourseError):
                raise reply
            yield reply[0] if reply else job()

    def close(self) -> None:
        for pipe, process in self._by_pipe.items():
            process.kill()
            process.join()
            pipe.close()
