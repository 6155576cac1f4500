"""Look for a fact in what was selected.

This inspects the prompt and says nothing about the answer: a model can miss a fact that is there.
"""

import re
from collections.abc import Iterable

from whatfits.core.items import ContextItem

_WORD_CHARACTER = re.compile("[a-z0-9]")


def normalise(text: str) -> str:
    return " ".join(text.casefold().split())


def items_with_fact(fact: str, items: Iterable[ContextItem]) -> list[ContextItem]:
    """The items that state `fact`, whatever the letter case and spacing.

    A fact must not be the fragment of a longer word or number: "job 17" is not in "job 170".
    """
    fact = normalise(fact)
    if not fact:
        raise ValueError("a fact must not be empty")
    before = "(?<![a-z0-9])" if _WORD_CHARACTER.match(fact[0]) else ""
    after = "(?![a-z0-9])" if _WORD_CHARACTER.match(fact[-1]) else ""
    pattern = re.compile(before + r"\s+".join(map(re.escape, fact.split())) + after)
    # The plain test is far quicker than the pattern, and rules out nearly every item.
    longest_word = max(fact.split(), key=len)
    return [
        item
        for item in items
        if longest_word in (text := item.content.casefold()) and pattern.search(text)
    ]
