"""Name a build by its content, and tell the service worker which files make it up."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping

from whatfits.course.resources import LANGUAGES

RELEASE_BLANK = "release-to-be-named"
"""In every page. The name cannot be known until all the pages exist."""
WORKER = "offline.js"

ONLINE_ONLY = re.compile(rf"(({'|'.join(LANGUAGES)})/)?embed/.*|embed\.js|{re.escape(WORKER)}")
"""The worker itself, and the embeds, which are for other sites' pages."""


def _listed(name: str, data: bytes) -> dict[str, object]:
    entry: dict[str, object] = {"address": name.removesuffix("index.html"), "bytes": len(data)}
    # Some hosts add to a page on its way, so a page is known by the release's name in it.
    if not name.endswith(".html"):
        entry["integrity"] = f"sha256-{base64.b64encode(hashlib.sha256(data).digest()).decode()}"
    return entry


def as_release(files: Mapping[str, bytes]) -> dict[str, bytes]:
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        digest.update(name.encode() + hashlib.sha256(data).digest())
    release = digest.hexdigest()[:16]
    named = {
        name: data.replace(RELEASE_BLANK.encode(), release.encode()) if ".html" in name else data
        for name, data in files.items()
    }
    saved = [_listed(*file) for file in named.items() if not ONLINE_ONLY.fullmatch(file[0])]
    head = f"const RELEASE = {json.dumps({'name': release, 'files': saved})};\n"
    return named | {WORKER: head.encode() + named[WORKER]}
