"""Rules that delete what has stopped being useful. They pass over required items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whatfits.core.facts import normalise
from whatfits.core.items import ContextItem, check_type
from whatfits.core.ordering import selection_order
from whatfits.core.rules import Room, Verdict


@dataclass(frozen=True)
class Deduplicate:
    """Of items with the same text, case and spacing aside, keep the one that would be chosen first.

    It does not see paraphrases.
    """

    def __call__(self, items: Sequence[ContextItem], room: Room) -> Iterator[Verdict]:
        required, ranked = selection_order(items)
        required.sort(key=lambda n: items[n].key)  # So that no reason depends on the input order.
        first_to_say: dict[str, str] = {}
        for item in (items[n] for n in required + ranked):
            first = first_to_say.setdefault(normalise(item.content), item.key)
            if first != item.key and not item.required:
                yield Verdict(item.key, "duplicate", first)


@dataclass(frozen=True)
class DropExpired:
    """Drop an item once `now` reaches its `created_at + ttl`.

    The caller gives the time, so that a run can be repeated.
    """

    now: float

    def __post_init__(self) -> None:
        check_type("now", self.now, int, float)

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
        for item in items:
            if item.key in replaced_by and not item.required:
                yield Verdict(item.key, "superseded", replaced_by[item.key])
