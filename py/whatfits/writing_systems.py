"""Sort a text's characters by the script that they are written in."""

import re

# Patterns with these ranges are slow to compile, so `re` does it on first use.
KANA_AND_HAN = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_CJK_PUNCTUATION = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff20"
UNSPACED = f"[{KANA_AND_HAN}{_CJK_PUNCTUATION}]"
_WORD = rf"[{KANA_AND_HAN}]|[^\s{KANA_AND_HAN}{_CJK_PUNCTUATION}]+"

# In UTF-8 a character's first byte tells its class, and bytes are much quicker to sort than text.
_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz \t\r\n"
_FIRST_BYTES = [
    bytes(range(*ends)) for ends in ((0x00, 0x80), (0xC0, 0xE2), (0xE2, 0xF0), (0xF0, 0xF8))
]


def split_words(text: str) -> list[str]:
    """Runs of characters between spaces. Each Chinese or Japanese character stands alone."""
    return text.split() if text.isascii() else re.findall(_WORD, text)


def tally_scripts(text: str) -> tuple[int, ...]:
    """How many characters are in each of five classes.

    They are: ASCII letters and spaces; other ASCII; accents, Greek, Cyrillic, Arabic, Indic scripts
    and Thai; Chinese, Japanese, Korean and symbols; emoji.
    """
    data = text.encode("utf-8", "surrogatepass")
    rest = data.translate(None, _LETTERS)
    letters = len(data) - len(rest)
    if text.isascii():
        return letters, len(rest), 0, 0, 0
    return letters, *(len(rest) - len(rest.translate(None, first)) for first in _FIRST_BYTES)
