"""Serve a site to this machine only, the way a plain static host would."""

import io
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import unquote, urlsplit

from whatfits.course.errors import CourseError
from whatfits.course.site.jobs import Jobs
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.preview import Preview
from whatfits.course.site.publish import Reader, site_reader

DEFAULT_PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where .js is sometimes text/plain.
    extensions_map: ClassVar[dict[str, str]] = {  # type: ignore[misc]
        ".js": "text/javascript",
        ".css": "text/css",
        ".woff2": "font/woff2",
        ".txt": "text/plain; charset=utf-8",
    }

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: the address is the only thing worth reading in the terminal."""


class _MemoryHandler(_Handler):
    """Serves what `read` gives for a file's name, so that a rebuild replaces all files at once."""

    def __init__(self, *arguments: Any, read: Reader) -> None:
        self._read = read
        super().__init__(*arguments)

    def send_head(self) -> io.BytesIO | None:
        path = urlsplit(self.path).path
        name = unquote(path).removeprefix("/")
        if path.endswith("/"):
            name += "index.html"
        if (data := self._read(name)) is not None:
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(name))
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return io.BytesIO(data)
        if "." not in name and self._read(f"{name}/index.html") is not None:
            self.send_response(302)
            self.send_header("Location", f"/{path.lstrip('/')}/")
            self.end_headers()
        else:
            self.send_error(404)
        return None


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):  # A tab closed in mid-download.
            super().handle_error(request, client_address)


def _listen(site: Path | Reader, port: int | None) -> _Server:
    handler: Callable[..., _Handler] = (
        partial(_Handler, directory=str(site))
        if isinstance(site, Path)
        else partial(_MemoryHandler, read=site)
    )
    try:
        return _Server(("127.0.0.1", DEFAULT_PORT if port is None else port), handler)
    except OSError as error:
        if port is None:
            return _listen(site, 0)
        raise CourseError(f"cannot use port {port}: {error.strerror}. Try --port 0.") from None


@contextmanager
def serving(site: Path | Reader, port: int | None = 0) -> Iterator[str]:
    """Serve `site` in the background, and give its address."""
    with _listen(site, port) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def serve(course: Path | None, port: int | None, model: SiteModel | None = None) -> None:
    stop = threading.Event()
    for reason in (signal.SIGINT, signal.SIGTERM):
        signal.signal(reason, lambda *_: stop.set())
    site: Reader = dict[str, bytes]().get
    # The port is taken first, so that one in use is reported before the build and not after it.
    with serving(lambda name: site(name), port) as address:
        # Learners get the built-in course, and their pages should ask for nothing while they work.
        preview = Preview(course, model) if course else None
        site = preview.file if preview else site_reader(None, model, Jobs.for_command(None))
        print(f"Serving whatfits at {address} (Ctrl+C stops it)", flush=True)
        while not stop.wait(0.4):  # Windows delivers no signal during an endless wait.
            if preview:
                preview.refresh()
