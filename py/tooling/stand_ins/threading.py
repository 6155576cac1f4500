"""Jinja needs a lock for its cache, and no threads."""

from _thread import allocate_lock as Lock

__all__ = ["Lock"]
