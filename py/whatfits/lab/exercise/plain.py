"""The quick way for a call's arguments to reach the learner's Python, if they are plain data.

Only this direction can use pickle: the learner's side may trust the judge, but not the reverse.
"""

import io
import pickle
from collections.abc import Callable, Sequence
from typing import Any

from whatfits.core.items import ContextItem

_PLAIN = {str, int, float, bool, type(None), list, tuple, dict}


class _Pickler(pickle.Pickler):
    number_of: Callable[[ContextItem], int | None]

    def persistent_id(self, value: Any) -> int | None:
        if type(value) in _PLAIN:
            return None
        if type(value) is not ContextItem:
            raise ValueError
        return self.number_of(value)


class _Unpickler(pickle.Unpickler):
    items: Sequence[ContextItem]

    def persistent_load(self, number: int) -> ContextItem:
        return self.items[number]


def dump_plain(value: object, number_of: Callable[[ContextItem], int | None]) -> bytes | None:
    pickler = _Pickler(data := io.BytesIO())
    pickler.number_of = number_of
    pickler.fast = True  # Equal values then give equal bytes, by which an answer is looked up.
    try:
        pickler.dump(value)
    except (ValueError, RecursionError):
        return None
    return data.getvalue()


def load_plain(data: bytes, items: Sequence[ContextItem]) -> Any:
    unpickler = _Unpickler(io.BytesIO(data))
    unpickler.items = items
    return unpickler.load()
