"""The counters that a scenario can name. The real tokenizers are large, and come on demand."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple, Protocol

from whatfits.core.counters import (
    Counter,
    count_as_message,
    count_by_script,
    count_chars,
    count_words,
)
from whatfits.tokenizers import tiktoken_counter

ESTIMATES: Mapping[str, Counter] = {
    "words": count_words,
    "chars": count_chars,
    "message": count_as_message,
    "script": count_by_script,
}
ENCODINGS = ("o200k_base", "cl100k_base")
COUNTER_NAMES = (*ESTIMATES, *ENCODINGS)


class Tokenizer(Protocol):
    """What site/client/tokenizers/ hands over."""

    count: Counter
    lengths: Callable[[str], Iterable[int]]
    """The length of each token, in UTF-8 bytes."""


class Piece(NamedTuple):
    text: str
    tokens: int
    """It is more than 1 where a character is split between tokens."""


loaded_tokenizers: dict[str, Tokenizer] = {}


def add_tokenizer(name: str, tokenizer: Tokenizer) -> None:
    loaded_tokenizers[name] = tokenizer


def still_to_load(names: Iterable[str]) -> list[str]:
    """Those of the counters `names` that the page must fetch before they can be used."""
    if sys.platform == "emscripten":
        return [name for name in ENCODINGS if name in names and name not in loaded_tokenizers]
    else:  # noqa: RET505 (mypy only understands a platform check in this shape)
        return []


_on_the_host = cache(tiktoken_counter)


def counter_named(name: str) -> Counter:
    if name in loaded_tokenizers:
        return loaded_tokenizers[name].count
    return ESTIMATES.get(name) or _on_the_host(name)


def pieces(text: str, tokenizer: Tokenizer) -> Iterator[Piece]:
    data = text.encode()
    start = end = tokens = 0
    for length in tokenizer.lengths(text):
        end, tokens = end + length, tokens + 1
        continues_a_character = end < len(data) and data[end] & 0b1100_0000 == 0b1000_0000
        if not continues_a_character:
            yield Piece(data[start:end].decode(), tokens)
            start, tokens = end, 0
