"""A stored file names its format and its version."""

from typing import Any

from whatfits.inputs.errors import InputError, excerpt


def format_of(data: object) -> object:
    return data.get("format") if isinstance(data, dict) else None


def open_versioned(data: object, format_name: str, newest: int) -> dict[str, Any]:
    """Check a file's `format` and `version`, and return its other members."""
    if not isinstance(data, dict) or data.get("format") != format_name:
        raise InputError("wrong_format", format=format_name)
    version = data.get("version")
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise InputError("no_version", newest=newest)
    if version > newest:
        raise InputError("newer_version", version=excerpt(version), newest=newest)
    return {name: value for name, value in data.items() if name not in ("format", "version")}
