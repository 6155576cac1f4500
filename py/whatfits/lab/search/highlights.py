"""Cut a sentence into pieces, so that a picture can mark a needed fact and a question's words."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from whatfits.writing_systems import KANA_AND_HAN

LONGEST_SENTENCE = 200
_WORD = rf"[{KANA_AND_HAN}]|[^\W{KANA_AND_HAN}]+"
"""A word, as `shared_words` sees one."""


class Highlight(NamedTuple):
    text: str
    is_needed: bool
    is_shared: bool


def _spans(fact: str, page: str) -> list[tuple[int, int]]:
    """As in `items_with_fact`, a fact is never the fragment of a longer word or number."""
    inside_word = r"(?<=[a-z0-9])[a-z0-9]"
    words = r"\s+".join(map(re.escape, fact.split()))
    pattern = rf"(?!{inside_word}){words}(?!{inside_word})"
    return [found.span() for found in re.finditer(pattern, page, re.IGNORECASE)]


def pieces_of(sentence: str, page: str, facts: Iterable[str], question: str) -> list[Highlight]:
    """Facts are looked for in the whole page, so a sentence that has half of one shows its half."""
    text, offset = sentence[:LONGEST_SENTENCE], page.find(sentence)
    needed: set[int] = set()
    for start, end in (span for fact in facts if offset >= 0 for span in _spans(fact, page)):
        needed.update(range(max(0, start - offset), min(len(text), end - offset)))
    asked, shared = set(re.findall(_WORD, question.casefold())), set[int]()
    for word in re.finditer(_WORD, text):
        if word[0].casefold() in asked:
            shared.update(range(*word.span()))
    runs = groupby(range(len(text)), key=lambda n: (n in needed, n in shared))
    pieces = [Highlight("".join(text[n] for n in run), *marks) for marks, run in runs]
    return pieces if text == sentence else [*pieces, Highlight("…", False, False)]
