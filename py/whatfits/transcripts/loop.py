"""A conversation as its calls: what each is sent, and how much of that a prompt cache still has."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from whatfits.core.agents.cache import first_difference
from whatfits.core.items import ContextOverflowError
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import REPLY_TOKENS, Fitter
from whatfits.transcripts.fitting.stable import stable_calls
from whatfits.transcripts.model import Entry


class SentMessage(NamedTuple):
    """A message or a field, as one call is sent it."""

    key: str
    cost: int
    texts: tuple[str, ...]


class CallSize(NamedTuple):
    tokens: int
    unchanged: int
    """Those at its start that the call before it had too."""


def call_positions(fitter: Fitter) -> list[int]:
    """The model is called before each of its turns, and at the end unless it spoke last."""
    messages = fitter.transcript.messages
    positions = [n for n, entry in enumerate(messages) if entry.starts_a_turn]
    last = next((entry for entry in reversed(messages) if entry.role != "aside"), None)
    return (
        positions
        if last and last.role == "assistant" and positions
        else [*positions, len(messages)]
    )


def as_sent(draft: Draft, entries: Iterable[Entry]) -> list[SentMessage]:
    rewrites = draft.rewrites
    return [
        SentMessage(
            entry.key,
            draft.total([entry]),
            tuple([rewrites[part].text if part in rewrites else part.text for part in entry.parts]),
        )
        for entry in entries
        if entry.role != "aside" and entry not in draft.dropped
    ]


def request_at(
    fitter: Fitter, position: int, usable: int, pins: Collection[int], *, stable: bool
) -> list[SentMessage]:
    """Raises ContextOverflowError."""
    earlier = fitter.before(position)
    draft, _ = earlier.fit(usable, pins, stable=stable)
    return as_sent(draft, earlier.entries)


def size_after(previous: list[SentMessage], request: list[SentMessage]) -> CallSize:
    same = request[: first_difference(previous, request)]
    return CallSize(REPLY_TOKENS + sum(m.cost for m in request), sum(m.cost for m in same))


def uncut_calls(fitter: Fitter) -> list[CallSize]:
    """If each call was sent everything before it."""
    size = sum(entry.cost for entry in fitter.transcript.header)
    calls: list[CallSize] = []
    done = 0
    for position in call_positions(fitter):
        unchanged = size if calls else 0
        size += sum(entry.cost for entry in fitter.transcript.messages[done:position])
        calls.append(CallSize(REPLY_TOKENS + size, unchanged))
        done = position
    return calls


def stable_call_sizes(fitter: Fitter, usable: int, pins: Collection[int]) -> Iterator[CallSize]:
    """In one pass, since each stable fit repeats those before it. Raises ContextOverflowError."""
    draft, header = Draft(fitter.count), fitter.transcript.header
    calls = stable_calls(draft, fitter.transcript, fitter.groups, fitter.terms(usable, pins))
    previous: list[SentMessage] = []
    size = 0
    for _, call in zip(call_positions(fitter), calls, strict=False):
        if call.shortfall:
            raise ContextOverflowError(usable + call.shortfall, usable, ())
        if call.was_cut or not previous:
            request = as_sent(draft, [*header, *call.sent])
            yield size_after(previous, request)
            previous = request
        else:
            yield CallSize(REPLY_TOKENS + call.size, size)
            previous += as_sent(draft, call.sent[len(previous) - len(header) :])
        size = call.size
