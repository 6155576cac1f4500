"""A file that a person gave to the page."""

import base64
from collections.abc import Mapping
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.text import check_size


def read_upload(file: Mapping[str, Any]) -> bytes:
    """The page sends a file's `size`, and unless that is over the limit its `data` in base64."""
    check_size(file["size"])
    if file["data"] is None:
        raise InputError("unreadable")
    return base64.b64decode(file["data"])
