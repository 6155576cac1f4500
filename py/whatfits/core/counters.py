"""Ways to put a number on a text. These are estimates: not for billing or hard limits."""

import re
from collections.abc import Callable, Iterable

Counter = Callable[[str], int]

# These patterns are slow to compile, so `re` does it on first use.
KANA_AND_HAN = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_CJK_PUNCTUATION = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff20"
_WORD = rf"[{KANA_AND_HAN}]|[^\s{KANA_AND_HAN}{_CJK_PUNCTUATION}]+"

# Hundredths of a token per character, rounded from what o200k_base spends on each class.
_SCRIPT_WEIGHTS = (
    (r"[A-Za-z \t\r\n]+", 21),
    (r"[\x00-\x7f]+", 60),  # digits and punctuation: why code and JSON cost more
    ("[\x80-\u1fff]+", 40),  # accents, Greek, Cyrillic, Arabic, Indic scripts, Thai
    ("[\u2000-\uffff]+", 90),  # Chinese, Japanese, Korean, symbols
)
_EMOJI_WEIGHT = 160


def count_words(text: str) -> int:
    """Count runs of characters between spaces.

    Chinese and Japanese leave no spaces, so there each character counts as a word.
    """
    return len(text.split() if text.isascii() else re.findall(_WORD, text))


def count_chars(text: str) -> int:
    """The usual rule of thumb for English: a token for every four characters, rounded up."""
    return max(1, (len(text) + 3) // 4)


def estimate_messages(texts: Iterable[str]) -> int:
    """Estimate a whole chat request: 5 tokens of framing for each message, and 10% for safety."""
    if isinstance(texts, str):
        raise TypeError("estimate_messages takes a list of texts; for one, use count_as_message")
    return int(1.1 * sum(len(text) // 4 + 5 for text in texts))


def count_as_message(text: str) -> int:
    """The per-message estimate, for a text that is sent as a message of its own."""
    return estimate_messages([text])


def count_by_script(text: str) -> int:
    """Estimate tokens with a different price for each kind of character."""
    hundredths = 0
    for pattern, weight in _SCRIPT_WEIGHTS:
        rest = re.sub(pattern, "", text)
        hundredths += weight * (len(text) - len(rest))
        text = rest
    hundredths += _EMOJI_WEIGHT * len(text)
    return max(1, (hundredths + 99) // 100)
