"""The longest prefix that each call shares with any earlier call.

A cache holds more than the last prompt, so the call before is not always the one that counts.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whatfits.core.agents.cache import CacheTerms
from whatfits.core.replay.results import Call


class Match(NamedTuple):
    earlier: int
    """The number of that call, from 1. It is 0 for the first call, which has none."""
    items: int
    """How many items the two share."""
    tokens: int
    has_broken: bool
    """Whether something in that call has changed. It is False if this call only appends to it."""


def matches(calls: Sequence[Call], terms: CacheTerms | None) -> Iterator[Match]:
    longer: dict[tuple[int, str], int] = {}  # Numbers each prefix. The empty one is 0.
    last_sent_by = {0: 0}
    for number, call in enumerate(calls, start=1):
        path = [0]
        for item in call.items:
            path.append(longer.setdefault((path[-1], item.content), len(longer) + 1))
        shared = sum(prefix in last_sent_by for prefix in path) - 1
        earlier = last_sent_by[path[shared]]
        last_sent_by |= dict.fromkeys(path, number)

        cost = {decision.key: decision.cost for decision in call.decisions}
        sizes = [cost[item.key] for item in call.items[: shared + 1]]
        tokens = sum(sizes[:shared])
        # This cache also matches the unchanged start of the item that has changed.
        if terms and not terms.whole_parts:
            tokens = max(tokens, min(call.cached, sum(sizes)))
        both_go_on = bool(earlier) and shared < min(len(call.items), len(calls[earlier - 1].items))
        yield Match(earlier, shared, tokens, both_go_on)
