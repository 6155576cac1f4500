"""Pick out of a text what a model could not guess again: ids, numbers, paths and URLs.

`find_identifiers` lists them, without the punctuation, field names and repeats of a tool's JSON.
`keep_identifiers` leaves the words that hold them in their places, which suits a line of prose.

Finding is most of the time that fitting a transcript takes, so it never loops over words.
"""

from functools import lru_cache

from whatfits.patterns import re
from whatfits.writing_systems import UNSPACED

LONGEST = 300
"""Anything longer is data and not a name, unless it is a URL."""
SHORTEST_ALONE = 4
"""Away from its message, a "12" says nothing."""

_SEPARATORS = " ,;!()*|'[]\"`{}<>\t\n\r"
# Inside one value a separator is swapped for a control character, until the splitting is done.
_PROTECTED, _STAND_INS = _SEPARATORS[:8], "\x01\x02\x03\x04\x05\x06\x0e\x0f"
_PROTECT = str.maketrans(_PROTECTED, _STAND_INS)
_RESTORE = str.maketrans(_STAND_INS, _PROTECTED)
_TO_SPACES = bytes.maketrans(_SEPARATORS.encode(), b" " * len(_SEPARATORS))

_JSON_ESCAPE = re.compile(r'(\\\\)|\\u001b\[[\d;]*m|\\u[0-9a-fA-F]{4}|\\[nrt"]')
_PHRASE = re.compile(r'": ?"([\w.#/-]++ [\w .#/-]{1,38}+)"', re.ASCII)  # "12 Mill Lane"
_URL = re.compile(r"://(?:[^\s\"'`<>()[\]{}|*,;!]|\([^\s()\"]*+\)|[,;!](?=\w))++")
_LINE_NUMBER = re.compile(r"\n *(\d{1,5})[:→\t|](?!\d)")
_SHORTEST_LISTING = 8
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\w))")
_NEXT_IDENTIFIER = re.compile(
    r"""[a-z_ :-]*[ ]                               # Run past plain words, which are most of them.
    (?: (?= [^ 0-9/\\@]*+ (?:[0-9]|[/\\@]++[^ ])    # 17, ORD-4471, paths, URLs and addresses
          | [A-Z][A-Z_-]{2,}+[.:?]?[ ]              # ENOENT, QXWBTL
          | [\w-]++\.(?:\w\w|(?<=\w\w\.)\w)         # setup.py, example.org, but not e.g.
          | [a-z]++_[a-z]*+[A-Z]                    # cus_NffrFe
        ) ([^ ]*[^ .:?])
      | ) [^ ]*+""",
    re.VERBOSE,
)
_has_digit = re.compile(r"\d").search
_is_quantity = re.compile(r"[$€£¥+-]?(\d{1,4}|\d*[.,:][\d.,:+]*)%?\Z").match


def _protected_phrase(phrase: re.Match[str]) -> str:
    return f" {phrase[1].translate(_PROTECT)} " if _has_digit(phrase[1]) else phrase[0]


def _without_line_numbers(text: str) -> str:
    """A file that an agent has opened comes with a number on each line. They name nothing."""
    numbers = [int(each) for each in _LINE_NUMBER.findall(text)[:_SHORTEST_LISTING]]
    is_listing = numbers and numbers == [*range(numbers[0], numbers[0] + _SHORTEST_LISTING)]
    return _LINE_NUMBER.sub("\n", text) if is_listing else text


def find_identifiers(text: str) -> list[str]:
    """Each one once, in order of first mention."""
    if not text.isascii():
        text = re.sub(f"(?:{UNSPACED}|[\xa0\u2000-\u2029\u3000\ud800-\udfff])+", " ", text)
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text)  # A terminal's colours.
    is_json = text.startswith(("{", "[{", "[[", '["', "[\n"))  # But not "[INFO] C:\\new".
    if is_json and "\\" in text:
        text = _JSON_ESCAPE.sub(lambda escape: escape[1] or " ", text)
    if not is_json and text.count("\n") >= _SHORTEST_LISTING:
        text = _without_line_numbers(text)
    plain = text
    if is_json:
        text = _PHRASE.sub(_protected_phrase, text)
    if "://" in text:
        text = _URL.sub(lambda url: url[0].translate(_PROTECT), text)
    if "," in text:
        text = _THOUSANDS.sub(_STAND_INS[1], text)
    # Bytes are translated many times faster than a string is.
    words = text.encode().replace(b'":', b"  ").translate(_TO_SPACES).decode()
    found = dict.fromkeys(_NEXT_IDENTIFIER.findall(f" {words} "))
    found.pop("", None)
    if len("".join(found)) > LONGEST and max(map(len, found)) > LONGEST:
        found = {each: None for each in found if len(each) <= LONGEST or "://" in each}
    if found and text != plain:
        return "\n".join(found).translate(_RESTORE).split("\n")
    return [*found]


@lru_cache(maxsize=4096)  # A run's summaries meet the same words again and again.
def _is_worth_keeping(word: str) -> bool:
    # In prose, error=timeout and job_id are worth their place even with no id in them.
    is_setting_or_number = "=" in word or "_" in word or any(map(str.isdigit, word))
    return is_setting_or_number or bool(find_identifiers(word))


def keep_identifiers(text: str) -> str:
    """Keep the words that hold an id, a number, a path or a URL, and mark each gap with "…".

    Chinese and Japanese leave no spaces, so a run of their characters counts as a word.
    """
    if not text.isascii():
        text = re.sub(f"{UNSPACED}+", r" \g<0> ", text)
    kept: list[str] = []
    in_gap = False
    for word in text.split():
        if _is_worth_keeping(word):
            kept.append(word if kept in ([], ["…"]) else f" {word}")
            in_gap = word.endswith("…")
        elif not in_gap:
            kept.append("…")  # With no space before it, a gap does not count as a word.
            in_gap = True
    return "".join(kept)


def weight(identifier: str) -> int:
    """How much it still says when it stands alone. A name says more than a quantity."""
    if len(identifier) < SHORTEST_ALONE:
        return 0
    return 1 if identifier.isalpha() or _is_quantity(identifier) else 2
