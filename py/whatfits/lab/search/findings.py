"""What a search finds for a scenario's own question, and for its test questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from whatfits.core.counters import Counter
from whatfits.core.items import ContextItem
from whatfits.core.rules.retrieval import Chunk, Retrieve, Search, excerpt_of
from whatfits.core.text.facts import items_with_fact
from whatfits.lab.search import vectors
from whatfits.lab.search.settings import MOST_SENT, WithSearch


class Probe(NamedTuple):
    question: str
    found_at: int | None
    """The fewest chunks that hold its answer."""
    tokens: list[int]
    """The size of the best chunk, of the best two together, and so on."""


def _probe(rule: Retrieve, fact: str, documents: Sequence[ContextItem], count: Counter) -> Probe:
    best, found_at, tokens = [chunk for chunk, _ in rule.ranked(documents)], None, []
    sent = dict.fromkeys((each.key for each in documents), "")
    for k, chunk in enumerate(best[:MOST_SENT], start=1):
        document = next(each for each in documents if each.key == chunk.item.key)
        sent[document.key] = text = excerpt_of(document, best[:k])
        tokens.append(sum(count(each) for each in sent.values() if each))
        if not found_at and items_with_fact(fact, [ContextItem("sent", text, "evidence", 0)]):
            found_at = k
    return Probe(rule.question, found_at, (tokens + (tokens[-1:] or [0]) * MOST_SENT)[:MOST_SENT])


@lru_cache(maxsize=4)
def _probes(
    settings: WithSearch, documents: tuple[ContextItem, ...], count: Counter, vectors_known: int
) -> list[Probe]:
    """`vectors_known` is only part of the cache's key, so that a new vector gives new results."""
    rules = ((settings.retriever(question, documents), fact) for question, fact in settings.tests)
    return [_probe(rule, fact, documents, count) for rule, fact in rules]


@dataclass(frozen=True)
class SearchFindings:
    settings: WithSearch
    question: str
    documents: tuple[ContextItem, ...]
    count: Counter

    @cached_property
    def _rule(self) -> Retrieve:
        return self.settings.retriever(self.question, self.documents)

    @cached_property
    def ranked(self) -> list[tuple[Chunk, float]]:
        return self._rule.ranked(self.documents)

    @cached_property
    def texts(self) -> list[str]:
        """The questions and the chunks that the search needs vectors for."""
        settings = self.settings
        questions = [self.question, *(question for question, _ in settings.tests)]
        return [*questions, *settings.chunk_texts(self.documents)] if settings.is_by_meaning else []

    @cached_property
    def unembedded(self) -> list[str]:
        return vectors.missing(self.texts)

    @property
    def goes_by(self) -> Search:
        """How the scenario's own question is searched. It is by words while a vector is missing."""
        return self._rule.search

    @property
    def is_too_large(self) -> bool:
        return len(self.unembedded) > vectors.MOST_CHUNKS

    @property
    def source(self) -> str:
        is_live = {vectors.key_of(text) in vectors.live for text in self.texts}
        return "mixed" if len(is_live) > 1 else "live" if True in is_live else "recorded"

    @cached_property
    def probes(self) -> list[Probe]:
        names = ("search", "chunk_size", "overlap", "test_questions")
        alone = WithSearch(**{name: getattr(self.settings, name) for name in names})
        return _probes(alone, self.documents, self.count, len(vectors.known))

    def found(self, k: int = 0) -> int:
        """How many test questions have their answer in the best `k` chunks."""
        most = k or self.settings.chunks_sent
        return sum(bool(each.found_at and each.found_at <= most) for each in self.probes)

    def tokens(self, k: int = 0) -> int:
        """What those chunks cost, on average."""
        sizes = [each.tokens[(k or self.settings.chunks_sent) - 1] for each in self.probes]
        return round(sum(sizes) / max(1, len(sizes)))
