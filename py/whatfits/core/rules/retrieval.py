"""Cut documents into chunks, find those that match a question, and send only them.

It embeds nothing itself. To search by meaning, pass each chunk's similarity to the question.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from whatfits.core.items import ContextItem
from whatfits.core.rules.ranking import shared_words
from whatfits.core.rules.verdicts import Room, Verdict

Search = Literal["words", "meaning", "both"]
_FUSION = 60
"""Reciprocal rank fusion's usual constant. It keeps one first place from deciding everything."""


class Chunk(NamedTuple):
    item: ContextItem
    """Its document, with only the chunk's text."""
    sentences: range


def sentences_of(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.!?])\s+|(?<=[。！？])", text.strip()) if each]


def chunks_of(items: Iterable[ContextItem], size: int, overlap: int) -> Iterator[Chunk]:
    """Of each optional document: `size` sentences, with `overlap` of them from the chunk before."""
    for item in (each for each in items if each.kind == "document" and not each.required):
        sentences = sentences_of(item.content)
        for first in range(0, len(sentences), max(1, size - overlap)):
            own = sentences[first : first + size]
            yield Chunk(replace(item, content=" ".join(own)), range(first, first + len(own)))
            if first + size >= len(sentences):
                break


def excerpt_of(document: ContextItem, chunks: Iterable[Chunk]) -> str:
    """The sentences that these chunks hold, once each, with a mark where some are left out."""
    taken = {n for each in chunks if each.item.key == document.key for n in each.sentences}
    sentences = sentences_of(document.content) if taken else []
    pieces = (f"{'' if n - 1 in taken else '… '}{sentences[n]}" for n in sorted(taken))
    return " ".join(pieces).removeprefix("… ")


def _best_first(scores: Sequence[float]) -> list[int]:
    return sorted(range(len(scores)), key=lambda n: -scores[n])


@dataclass(frozen=True)
class Retrieve:
    """Of the items of kind "document", send the `k` chunks that best match `question`."""

    question: str
    k: int = 3
    size: int = 2
    overlap: int = 0
    search: Search = "words"
    similarity: Mapping[str, float] = field(default_factory=dict)
    """Of each chunk's text to the question, by an embedding model."""

    def ranked(self, items: Iterable[ContextItem]) -> list[tuple[Chunk, float]]:
        """Each chunk with its score, best first."""
        chunks = [*chunks_of(items, self.size, self.overlap)]
        scores = words = shared_words(self.question, [each.item for each in chunks])
        if self.search != "words":
            scores = [self.similarity[each.item.content] for each in chunks]
        if self.search == "both":
            # The two scores have different scales, so only their places can be added.
            fused: defaultdict[int, float] = defaultdict(float)
            for order in (_best_first(scores), [n for n in _best_first(words) if words[n]]):
                for place, n in enumerate(order, start=1):
                    fused[n] += 1 / (_FUSION + place)
            scores = [fused[n] for n in range(len(chunks))]
        return [(chunks[n], scores[n]) for n in _best_first(scores)]

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        best = [chunk for chunk, _ in self.ranked(items)[: self.k]]
        for item in items:
            if item.kind == "document" and not item.required:
                yield Verdict(item.key, "not_retrieved", content=excerpt_of(item, best) or None)
