"""Look for a fact in what was selected.

This inspects the prompt and says nothing about the answer: a model can miss a fact that is there.
"""

from collections.abc import Iterable

from whatfits.core.items import ContextItem

_WORD_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789")


def normalise(text: str) -> str:
    return " ".join(text.casefold().split())


def items_with_fact(fact: str, items: Iterable[ContextItem]) -> list[ContextItem]:
    """The items that state `fact`, whatever the letter case and spacing.

    A fact must not be the fragment of a longer word or number: "job 17" is not in "job 170".
    """
    fact = normalise(fact)
    if not fact:
        raise ValueError("a fact must not be empty")
    # The plain test is far quicker than normalising, and rules out nearly every item.
    longest_word = max(fact.split(), key=len)
    return [
        item
        for item in items
        if longest_word in item.content.casefold() and _states(normalise(item.content), fact)
    ]


def _states(text: str, fact: str) -> bool:
    start = text.find(fact)
    while start >= 0:
        end = start + len(fact)
        edges = (text[start - 1 : start], fact[0]), (text[end : end + 1], fact[-1])
        if not any(_WORD_CHARACTERS.issuperset(pair) for pair in edges):
            return True
        start = text.find(fact, start + 1)
    return False
