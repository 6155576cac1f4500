"""Compare people's names and IDs, as a roster, an LMS and the student each write them."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cache

# These are accents, and the vowel points that Hebrew and Arabic usually leave out. The vowel signs
# of other scripts stay, because they tell one name from another, as in राम and रमा.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1-\u05c2\u064b-\u065f]")
# Keyboards lack some letters, and Arabic and Persian ones give different codes for two.
_PLAIN_LETTERS = str.maketrans("øłđı\u064a\u0643", "oldi\u06cc\u06a9", "'’‘ʼ`\u200c\u200d\u00ad")
_NO_ID = {"na", "no", "none", "nil", "null", "noid", "unknown", "notapplicable", "无", "没有"}


def split_words(text: str) -> list[str]:
    """Split at all but letters, digits and vowel signs. The `re` module's `\\w` lacks the signs."""
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


@cache
def words(name: str) -> tuple[str, ...]:
    """The words of a name, in lower case and without accents or apostrophes."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())
    return tuple(split_words(unicodedata.normalize("NFC", letters.translate(_PLAIN_LETTERS))))


def joined(name: str) -> str:
    return "".join(words(name))


def in_any_order(name: str) -> str:
    return " ".join(sorted(words(name)))


def with_accents(name: str) -> list[str]:
    return sorted(split_words(unicodedata.normalize("NFKC", name).casefold()))


def as_typed(name: str) -> list[str]:
    """Its words in order, since Li Wei and Wei Li may be two people. "Lee, Ann" is Ann Lee."""
    surname, _, given = unicodedata.normalize("NFKC", name).casefold().partition(",")
    return f"{given} {surname}".split()


def without_spaces(name: str) -> set[str]:
    """Each way to run a name together, as Canvas does, and as Chinese is written."""
    parts = words(name)
    return {"".join(parts[n:] + parts[:n]) for n in range(min(len(parts), 10))}


def is_within(short: str, long: str) -> bool:
    """Whether one name has every word of another, as "Ann Marie Lee" has of "Lee, Ann"."""
    return bool(words(short)) and {*words(short)} <= {*words(long)}


def _are_alike(word: str, other: str) -> bool:
    """Such as "ann" and "annie", or "muller" and "mueller"."""
    short, long = sorted((word, other), key=len)
    is_shortened = len(short) > 2 and long.startswith(short)
    return is_shortened or SequenceMatcher(None, short, long).ratio() > 0.85


def shared_words(name: str, other: str) -> set[str]:
    """The words of `name` that `other` has too, or nearly, or that are all of it run together."""
    alike = {word for word in words(name) if any(_are_alike(word, each) for each in words(other))}
    return alike | (without_spaces(other) & {*words(name)})


def _scripts(name: str) -> set[str]:
    return {unicodedata.name(c, "?").split()[0] for c in joined(name) if c.isalpha()}


def may_be_one_person(name: str, other: str) -> bool:
    """Whether they share a word, or cannot be compared: a nickname, or another script."""
    # One word in Chinese, Japanese or Korean, whose letters are wide, is usually a whole name.
    is_nickname = len(words(name)) < 2 and "W" not in map(unicodedata.east_asian_width, name)
    return is_nickname or bool(shared_words(name, other)) or not _scripts(name) & _scripts(other)


def plain_id(typed: str) -> str:
    """Without punctuation, or the leading zeros that a spreadsheet drops. "n/a" is no ID."""
    plain = "".join(str(unicodedata.decimal(c, c)) for c in joined(typed)).lstrip("0")
    return "" if plain in _NO_ID else plain


def id_pattern(typed: str) -> str:
    """What IDs of one kind have in common: "S001" and "S999" both give "a999"."""
    if "@" in typed:
        return typed.rpartition("@")[2].casefold()
    return re.sub(r"\d", "9", re.sub(r"\D+", "a", joined(typed)))
