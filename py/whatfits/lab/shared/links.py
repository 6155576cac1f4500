"""Share links. A scenario travels in the URL's fragment, which browsers never send to a server."""

import base64
import zlib
from collections.abc import Callable
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.text import MAX_BYTES, check_size

PREFIX = "#scenario="
VERSION = 1
MAX_LENGTH = 1_000_000  # Firefox opens nothing much longer.


def make_fragment(scenario: object, dump: Callable[[Any], str]) -> str:
    packed = base64.urlsafe_b64encode(zlib.compress(dump(scenario).encode(), 9))
    fragment = f"{PREFIX}{VERSION}.{packed.decode().rstrip('=')}"
    if len(fragment) > MAX_LENGTH:
        raise InputError("link_too_long")
    return fragment


def read_fragment(fragment: str, load: Callable[[bytes], Any]) -> Any:
    version, _, packed = fragment.removeprefix(PREFIX).partition(".")
    if version != str(VERSION):
        if version.isdecimal() and len(version) < 4 and int(version) > VERSION:
            raise InputError("newer_version", version=version, newest=VERSION)
        raise InputError("damaged_link")
    inflater = zlib.decompressobj()
    try:
        # A few kilobytes can inflate to gigabytes, so stop just past the limit.
        data = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        raise InputError("damaged_link") from None
    check_size(len(data))
    if not inflater.eof:
        raise InputError("damaged_link")
    return load(data)
