"""Take the conversations out of the zip file that ChatGPT or claude.ai sends."""

import re
import zipfile
import zlib
from typing import BinaryIO

from whatfits.inputs.errors import InputError
from whatfits.inputs.text import MAX_BYTES, MAX_MEGABYTES


def unzipped(stream: BinaryIO, names: str) -> list[bytes]:
    """The files whose names match. The limit is on these alone, since an export has pictures."""
    try:
        with zipfile.ZipFile(stream) as archive:
            files = [each for each in archive.infolist() if re.search(names, each.filename)]
            if sum(each.file_size for each in files) > MAX_BYTES:
                raise InputError("export_too_big", megabytes=MAX_MEGABYTES)
            return [archive.read(each) for each in sorted(files, key=lambda each: each.filename)]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise InputError("broken_zip") from None
