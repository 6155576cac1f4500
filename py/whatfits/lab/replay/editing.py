"""A call whose text the reader types in, and what the typing does to its price."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from whatfits.core.agents.cache import CacheTerms, CacheUse, PromptCache, first_difference
from whatfits.core.counters import count_chars
from whatfits.core.items import ContextItem
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.replay.story import without_filler

LONGEST_TYPED = 2000


class PromptLine(NamedTuple):
    item: ContextItem
    same: str
    """The start of its text, as far as the prompt still matches the earlier call."""
    rest: str
    state: str
    """It lies "before" the first difference, "at" it, or "after" it."""


class EditedCall(NamedTuple):
    lines: list[PromptLine]
    use: CacheUse
    unedited: CacheUse
    is_edited: bool

    @property
    def times(self) -> float:
        """Its price, as a multiple of the unedited call's."""
        return self.use.cost / self.unedited.cost if self.unedited.cost else 1


def _texts(outcome: RunOutcome, number: int) -> list[str]:
    return [without_filler(item.content) for item in outcome.frames[number - 1].items]


def _bill(earlier: list[str], texts: list[str], terms: CacheTerms | None) -> CacheUse:
    # A prompt that is short enough to read is under every vendor's minimum, so there is none here.
    exact = replace(terms or CacheTerms(), min_prefix=0, granularity=1, whole_parts=False)
    cache = PromptCache(exact, count_chars)
    cache.send(earlier)
    return cache.send(texts)


def edit_call(outcome: RunOutcome, number: int, typed: Mapping[str, str]) -> EditedCall:
    """`typed` has new texts for some of this call's items, by their keys."""
    items, match = outcome.frames[number - 1].items, outcome.matches[number - 1]
    earlier = _texts(outcome, match.earlier) if match.earlier else []
    unedited = _texts(outcome, number)
    texts = [typed.get(item.key, text) for item, text in zip(items, unedited, strict=True)]

    changed, lines = first_difference(earlier, texts), []
    for place, (item, text) in enumerate(zip(items, texts, strict=True)):
        if place < changed:
            lines.append(PromptLine(item, text, "", "before"))
        elif place == changed:
            same = first_difference(earlier[place], text) if place < len(earlier) else 0
            lines.append(PromptLine(item, text[:same], text[same:], "at"))
        else:
            lines.append(PromptLine(item, "", text, "after"))
    use, before = (_bill(earlier, each, outcome.terms) for each in (texts, unedited))
    return EditedCall(lines, use, before, texts != unedited)
