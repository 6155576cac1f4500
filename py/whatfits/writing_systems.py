"""Split a text into words, and price its characters, in whatever script it is written."""

import re
from string import ascii_uppercase, digits
from zlib import adler32

# Patterns with these ranges are slow to compile, so `re` does it on first use.
KANA_AND_HAN = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_CJK_PUNCTUATION = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff20"
UNSPACED = f"[{KANA_AND_HAN}{_CJK_PUNCTUATION}]"
_WORD = rf"[{KANA_AND_HAN}]|[^\s{KANA_AND_HAN}{_CJK_PUNCTUATION}]+"

# Prices are in hundredths of a token. They were fitted to o200k_base so as to err high, and
# `build.py bench` measures by how much. Tokenizers know English best, so the letters that English
# uses less than other languages do cost more: they stand for the words that are split.
_CHEAPEST, _CHEAP_LETTERS = 17, b"abcdefghlmnoprstuwxy \r"
_ASCII = {
    **dict.fromkeys(range(0x80), 50),
    **dict.fromkeys(b"i", 44),
    **dict.fromkeys(ascii_uppercase.encode(), 74),
    **dict.fromkeys(digits.encode(), 87),
    **dict.fromkeys(b"jkqvz", 85),
    **dict.fromkeys(b"\n\\", 100),
    0x1B: 180,  # It starts a terminal's colour code, which is split into many pieces.
}
# In UTF-8, a character's first byte tells its script.
_BY_FIRST_BYTE = {
    range(0xC0, 0xC4): 110,  # é, ü and ñ
    range(0xC4, 0xCE): 160,  # The other accented letters
    range(0xCE, 0xD0): 42,  # Greek
    range(0xD0, 0xD2): 36,  # Cyrillic
    range(0xD2, 0xD7): 40,  # More Cyrillic, and Armenian
    range(0xD7, 0xD8): 58,  # Hebrew
    range(0xD8, 0xE0): 39,  # Arabic
    range(0xE0, 0xE2): 46,  # The scripts of India and South-East Asia, Georgian and Vietnamese
    range(0xE2, 0xE3): 120,  # Quotation marks, arrows and other symbols
    range(0xE3, 0xE4): 68,  # Kana, and the punctuation of Chinese and Japanese
    range(0xE4, 0xEA): 93,  # Han
    range(0xEA, 0xF0): 78,  # Hangul, and full-width punctuation
    range(0xF0, 0xF8): 180,  # Emoji, and rare Han
}
# Of the scripts that start with 0xE0 or 0xE1, these cost this much more.
_DEARER = {
    "\u0a00-\u0a7f\u0d80-\u0dff\u1000-\u109f": 18,  # Gurmukhi, Sinhala and Burmese
    "\u0b00-\u0b7f": 70,  # Odia
    "\u0e80-\u0fff": 135,  # Lao and Tibetan
    "\u1100-\u177f\u1800-\u1dff": 175,  # Ethiopic, and others that are split into their bytes
}
_ANY_DEARER = f"[{''.join(_DEARER)}]"

_BY_BYTE = _ASCII | {byte: price for span, price in _BY_FIRST_BYTE.items() for byte in span}
_PRICES = bytes(_BY_BYTE.get(byte, 0) for byte in range(256))
_AT_ONCE = 65_520 // max(_PRICES)
_LATER_BYTES = bytes(range(0x80, 0xC0))


def split_words(text: str) -> list[str]:
    """Runs of characters between spaces. Each Chinese or Japanese character stands alone."""
    return text.split() if text.isascii() else re.findall(_WORD, text)


def price_by_script(text: str) -> int:
    """The sum of its characters' prices. It works on bytes, which is many times quicker."""
    total = 0
    if text.isascii():
        prices = text.encode().translate(_PRICES, _CHEAP_LETTERS)
    else:
        data = text.encode("utf-8", "surrogatepass")
        prices = data.translate(_PRICES, _CHEAP_LETTERS + _LATER_BYTES)
        if (0xE0 in data or 0xE1 in data) and re.search(_ANY_DEARER, text):
            for letters, more in _DEARER.items():
                total += more * len("".join(re.findall(f"[{letters}]+", text)))
    total += _CHEAPEST * (len(text) - len(prices))
    # The low half of an Adler-32 checksum is the sum of the bytes, while that is under 65,521.
    # zlib finds it ten times as fast as `sum` does.
    if len(prices) <= _AT_ONCE:
        return total + (adler32(prices, 0) & 0xFFFF)
    for start in range(0, len(prices), _AT_ONCE):
        total += adler32(prices[start : start + _AT_ONCE], 0) & 0xFFFF
    return total
