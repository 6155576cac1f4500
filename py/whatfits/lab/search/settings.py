"""The settings by which a scenario searches its documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast, get_args

from whatfits.core.items import ContextItem
from whatfits.core.rules.retrieval import Retrieve, Search, chunks_of
from whatfits.inputs.fields import Choice, Flag, Names, Whole
from whatfits.lab.search import vectors
from whatfits.lab.shared.settings import setting

LARGEST_CHUNK = 6
MOST_SENT = 12
_search = partial(setting, group="search")


@dataclass(frozen=True, kw_only=True)
class WithSearch:
    search: str = _search(
        Choice(("no_search", *(f"by_{s}" for s in get_args(Search)))), "no_search"
    )
    chunks_sent: int = _search(Whole(1, MOST_SENT), 3)
    chunk_size: int = _search(Whole(1, LARGEST_CHUNK), 2)
    overlap: bool = _search(Flag(), False)
    test_questions: tuple[str, ...] = _search(Names(20), ())
    """Each is a question, then " = ", then the words that answer it."""

    @property
    def tests(self) -> list[tuple[str, str]]:
        pairs = (line.partition(" = ") for line in self.test_questions)
        return [(question, fact) for question, _, fact in pairs if fact.strip()]

    @property
    def is_by_meaning(self) -> bool:
        return self.search in ("by_meaning", "by_both")

    def chunk_texts(self, items: Iterable[ContextItem]) -> list[str]:
        return [each.item.content for each in chunks_of(items, self.chunk_size, self.overlap)]

    def retriever(self, question: str, items: Sequence[ContextItem]) -> Retrieve:
        """If any vector is missing, the search goes by words instead, and the picture says so."""
        plain = partial(Retrieve, question, self.chunks_sent, self.chunk_size, int(self.overlap))
        texts = self.chunk_texts(items) if self.is_by_meaning else []
        if not texts or vectors.missing([question, *texts]):
            return plain()
        search = cast(Search, self.search.removeprefix("by_"))
        return plain(search, vectors.similarity(question, texts))
