"""Jinja names compiled templates by this. The real module would start OpenSSL."""

from _sha1 import sha1  # type: ignore[import-not-found]

__all__ = ["sha1"]
