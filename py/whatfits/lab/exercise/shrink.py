"""Make a failing case as small as it can be while it still fails in the same way."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from whatfits.core.items import ContextItem
from whatfits.lab.exercise.checks import Case
from whatfits.lab.exercise.mistakes import Trial

BATCH = 8
"""How many cases share one request to the learner's Python."""
MOST_BATCHES = 100


def _shorter(text: str) -> Iterator[str]:
    """It removes only whole words, so that keys and names stay as they are."""
    words = text.split(" ")
    for n in reversed(range(len(words))) if len(words) > 1 else ():
        yield " ".join(words[:n] + words[n + 1 :])


def _smaller(value: Any) -> Iterator[Any]:
    if isinstance(value, str):
        yield from _shorter(value)
    elif isinstance(value, ContextItem):
        yield from (replace(value, content=text) for text in _shorter(value.content))
    elif type(value) is int:
        yield from (n for n in dict.fromkeys([1, value // 2, value - 1]) if 0 < n < value)
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from (value | {name: smaller} for smaller in _smaller(member))
    elif isinstance(value, list | tuple):
        if isinstance(value, list):  # A tuple is a record, and keeps its length.
            yield from (value[:n] + value[n + 1 :] for n in range(len(value)))
        for n, member in enumerate(value):
            yield from (type(value)([*value[:n], s, *value[n + 1 :]]) for s in _smaller(member))


def _candidates(case: Case) -> Iterator[Case]:
    yield from _smaller(case)
    # Removing an item often keeps the failure only if a size, such as the window, falls too.
    for name, size in case.items():
        for less in range(size - 1, max(0, size - 12), -1) if type(size) is int else ():
            yield from islice(_smaller({**case, name: less}), 12)


async def shrink(
    case: Case, first_failure: Callable[[list[Case]], Awaitable[Trial | None]]
) -> Trial | None:
    """The failure of the smallest case that still has one, or None if no smaller one does."""
    smallest, candidates = None, _candidates(case)
    for _ in range(MOST_BATCHES):
        if not (batch := list(islice(candidates, BATCH))):
            break
        if failure := await first_failure(batch):
            smallest, candidates = failure, _candidates(failure.case)
    return smallest
