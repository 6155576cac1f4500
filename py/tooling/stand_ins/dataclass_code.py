"""The methods that `dataclasses` writes, by their source. bytecode.py fills this in."""

from types import CodeType

COMPILED: dict[str, CodeType] = {}
