"""The quick way for a value to reach the learner's Python: pickle, around values.py's leaves.

Only this direction can use pickle: the learner's side may trust the judge, but not the reverse.
"""

import io
import pickle
from typing import Any

from whatfits.lab.exercise.values import Codec, Encoded

_PLAIN = {str, int, float, bool, bytes, type(None), list, tuple, dict}


class _Pickler(pickle.Pickler):
    codec: Codec

    def persistent_id(self, value: Any) -> Encoded:
        return None if type(value) in _PLAIN else self.codec.encode(value)


class _Unpickler(pickle.Unpickler):
    codec: Codec

    def persistent_load(self, data: Encoded) -> Any:
        return self.codec.decode(data)


def packed(value: object, codec: Codec) -> Encoded:
    pickler = _Pickler(data := io.BytesIO())
    pickler.codec = codec
    pickler.fast = True  # Equal values then give equal bytes, by which an answer is looked up.
    try:
        pickler.dump(value)
    except (ValueError, RecursionError):  # It holds itself.
        return codec.encode(value)
    return data.getvalue()


def unpacked(data: Encoded, codec: Codec) -> Any:
    if not isinstance(data, bytes):
        return codec.decode(data)
    unpickler = _Unpickler(io.BytesIO(data))
    unpickler.codec = codec
    return unpickler.load()
