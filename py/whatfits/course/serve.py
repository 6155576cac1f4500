"""Serve a folder to this machine only, the way a plain static host would."""

import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar

from whatfits.course.errors import CourseError
from whatfits.course.publish import publish

DEFAULT_PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where .js is sometimes text/plain.
    extensions_map: ClassVar[dict[str, str]] = {  # type: ignore[misc]
        ".js": "text/javascript",
        ".css": "text/css",
        ".txt": "text/plain; charset=utf-8",
    }

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: the address is the only thing worth reading in the terminal."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A tab closed in mid-download.
            super().handle_error(request, client_address)


def _listen(folder: Path, port: int | None) -> _Server:
    handler = partial(_Handler, directory=str(folder))
    try:
        return _Server(("127.0.0.1", DEFAULT_PORT if port is None else port), handler)
    except OSError as error:
        if port is None:
            return _listen(folder, 0)
        raise CourseError(f"cannot use port {port}: {error.strerror}. Try --port 0.") from None


@contextmanager
def serving(folder: Path, port: int | None = 0) -> Iterator[str]:
    """Serve `folder` in the background, and give its address."""
    with _listen(folder, port) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def serve(course: Path | None, port: int | None) -> None:
    stop = threading.Event()
    for reason in (signal.SIGINT, signal.SIGTERM):
        signal.signal(reason, lambda *_: stop.set())
    with tempfile.TemporaryDirectory(prefix="whatfits-") as folder:
        publish(Path(folder), course)
        with serving(Path(folder), port) as address:
            print(f"Serving whatfits at {address} (Ctrl+C stops it)", flush=True)
            while not stop.wait(1):  # Windows delivers no signal during an endless wait.
                pass
