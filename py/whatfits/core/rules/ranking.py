"""Rank candidates by their relevance to a question, and keep the best few.

The score counts shared words, so it can be followed by hand. It knows no synonyms: in real
work, pass your retriever's score instead.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from whatfits.core.items import ContextItem
from whatfits.core.rules.verdicts import Room, Verdict
from whatfits.validation import Count, checked
from whatfits.writing_systems import KANA_AND_HAN

Scorer = Callable[[str, Sequence[ContextItem]], Sequence[float]]


def _words(text: str) -> set[str]:
    return set(re.findall(rf"[{KANA_AND_HAN}]|[^\W{KANA_AND_HAN}]+", text.casefold()))


def shared_words(question: str, items: Sequence[ContextItem]) -> list[float]:
    """Score each item by the question's words in it. A word that few items have is worth more."""
    asked = _words(question)
    shared = [asked & _words(item.content) for item in items]
    holders = Counter(word for words in shared for word in words)
    # fsum gives the same total in any order, so a tie is always a tie.
    return [math.fsum(math.log(1 + len(items) / holders[w]) for w in words) for words in shared]


def rank_by_relevance(
    question: str, items: Sequence[ContextItem], score: Scorer = shared_words
) -> list[ContextItem]:
    """Most relevant first. Priority and then the key break ties."""
    scores = list(score(question, items))
    if len(scores) != len(items):
        raise ValueError(f"the scorer gave {len(scores)} scores for {len(items)} items")
    # The cosine of an empty text is NaN, and with one the ranking would follow the input order.
    if any(map(math.isnan, scores)):
        raise ValueError("the scorer gave a score of NaN")
    scored = zip(scores, items, strict=True)
    return [item for _, item in sorted(scored, key=lambda s: (-s[0], -s[1].priority, s[1].key))]


@dataclass(frozen=True)
@checked
class TopK:
    """Of the optional items of these `kinds`, keep the `k` most relevant to `question`."""

    question: str
    k: Count = 3
    kinds: tuple[str, ...] = ("evidence", "memory")
    score: Scorer = shared_words

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        offered = [item for item in items if item.kind in self.kinds and not item.required]
        ranked = rank_by_relevance(self.question, offered, self.score)
        for place, item in enumerate(ranked[self.k :], start=self.k + 1):
            yield Verdict(item.key, "not_relevant", str(place))
