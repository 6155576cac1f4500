"""A slow network and a slow processor. The browser's own throttles do not reach its workers."""

import gzip
import io
import os
import signal
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CHUNK = 16_384
SLICE_SECONDS = 0.005


@cache
def _compressed(file):
    return gzip.compress(file.read_bytes(), 6)


@contextmanager
def slow_host(folder, megabits):
    """One link, shared by all requests. It compresses as real hosts do, which helps only stock."""
    link, free_at = threading.Lock(), [0.0]

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            file = Path(self.translate_path(self.path))
            file = file / "index.html" if file.is_dir() else file
            if not file.exists() or file.suffix == ".bin":
                return super().send_head()
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(file))
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            return io.BytesIO(_compressed(file))

        def copyfile(self, source, output):
            while chunk := source.read(CHUNK):
                with link:
                    start = max(free_at[0], time.monotonic() - 0.02)
                    due = free_at[0] = start + 8 * len(chunk) / (megabits * 1e6)
                time.sleep(max(0, due - time.monotonic()))
                try:
                    output.write(chunk)
                except ConnectionError:  # The visit ended before Python had arrived.
                    return

        def log_message(self, *_):
            pass

    for file in (folder / "stock").glob("*.*"):
        _compressed(file)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def family(process):
    """A process, and all that it has started."""
    yield process
    with suppress(OSError):
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from family(int(child))


@contextmanager
def slow_processor(browser):
    """Holds this browser's processes still for three quarters of every 20 ms."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    root = next(each["id"] for each in processes if each["type"] == "browser")
    is_done = threading.Event()

    def hold_back():
        while not is_done.is_set():
            held = list(family(root))
            for _ in range(5):
                for order, slices in ((signal.SIGSTOP, 3), (signal.SIGCONT, 1)):
                    for process in held:
                        with suppress(ProcessLookupError):
                            os.kill(process, order)
                    time.sleep(slices * SLICE_SECONDS)

    (thread := threading.Thread(target=hold_back)).start()
    try:
        yield
    finally:
        is_done.set()
        thread.join()
