"""Rules that delete what has stopped being useful. They pass over required items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whatfits.core.items import ContextItem
from whatfits.core.ordering import best_first
from whatfits.core.render import speaks_for_the_application
from whatfits.core.rules.verdicts import Room, Verdict
from whatfits.core.text.facts import normalise
from whatfits.validation import checked


def _authority(item: ContextItem) -> int:
    if speaks_for_the_application(item):
        return 2
    return 1 if item.kind in ("instructions", "request") and item.provenance != "tool" else 0


@dataclass(frozen=True)
class Deduplicate:
    """Of items with the same text, case and spacing aside, keep the one that would be chosen first.

    An instruction or a request comes before any copy of it, whatever their priorities: a model
    need not obey the same words in a tool's result. The rule does not see paraphrases.
    """

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        # By key, so that no reason depends on the input order.
        required = sorted((item for item in items if item.required), key=lambda item: item.key)
        first_to_say: dict[str, str] = {}
        for item in sorted(required + best_first(items), key=_authority, reverse=True):
            first = first_to_say.setdefault(normalise(item.content), item.key)
            if first != item.key and not item.required:
                yield Verdict(item.key, "duplicate", first)


@dataclass(frozen=True)
@checked
class DropExpired:
    """Drop an item once `now` reaches its `created_at + ttl`.

    The caller gives the time, so that a run can be repeated.
    """

    now: float

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        for item in items:
            if item.ttl is None or item.required:
                continue
            if self.now >= (expiry := item.created_at + item.ttl):
                yield Verdict(item.key, "expired", str(expiry))


@dataclass(frozen=True)
class DropSuperseded:
    """Drop an item that another one `supersedes`.

    Run it before other rules: an old value is still wrong when its replacement has been dropped.
    """

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        oldest_first = sorted(items, key=lambda item: (item.created_at, item.key))
        replaced_by = {
            item.supersedes: item.key for item in oldest_first if item.supersedes != item.key
        }
        # Where items replace one another in a circle, the newest of them stays.
        seen: set[str] = set()
        for newest in reversed(oldest_first):
            key = newest.key
            while key in replaced_by and key not in seen:
                seen.add(key)
                if (key := replaced_by[key]) == newest.key:
                    del replaced_by[key]
        for item in items:
            if item.key in replaced_by and not item.required:
                yield Verdict(item.key, "superseded", replaced_by[item.key])


@dataclass(frozen=True)
class WithoutSources:
    """Drop what came from these sources, where someone else may have planted a command."""

    sources: tuple[str, ...]

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        for item in items:
            if item.provenance in self.sources and not item.required:
                yield Verdict(item.key, "untrusted", item.provenance)
