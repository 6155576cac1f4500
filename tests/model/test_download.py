import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from whatfits.model.catalogue import DEFAULT
from whatfits.model.errors import ModelError
from whatfits.model.fetch import download


class DroppingHub(BaseHTTPRequestHandler):
    """Promises a body of 1,000 bytes, and hangs up after the first few."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", "1000")
        self.end_headers()
        self.wfile.write(json.dumps({"sha": DEFAULT.revision}).encode())


def test_a_dropped_download_is_a_message(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), DroppingHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr("time.sleep", lambda _: None)  # The hub waits between its tries.
        with pytest.raises(ModelError, match=r"could not be downloaded\. Try again"):
            download(DEFAULT)
        hub.shutdown()
