"""A transcript as its calls: what each is sent, and how much of that a prompt cache still has."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from whatfits.core.agents.cache import first_difference
from whatfits.core.items import ContextOverflowError
from whatfits.transcripts.conversations import read_conversation
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.fitting.counting import REPLY_TOKENS
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.fitting.stable import StableLoop
from whatfits.transcripts.formats.registry import FORMATS
from whatfits.transcripts.model import Entry, Transcript, Usage, as_json
from whatfits.transcripts.recordings import Conversation, recorded_requests


class SentMessage(NamedTuple):
    """A message or a field, as one call is sent it."""

    key: str
    cost: int
    texts: tuple[str, ...]


class CallSize(NamedTuple):
    tokens: int
    unchanged: int
    """Those at its start that the call before it had too."""


class SentCall(NamedTuple):
    """One call to the model, as it was sent."""

    fitter: Fitter
    position: int
    """The call was sent the messages before this one."""
    tokens: int
    """By our own count, as is `unchanged`."""
    unchanged: int
    follows: int | None
    """Which earlier call it shares its start with, counting from 0."""
    usage: Usage | None
    may_cache: bool = True


class CallLog(NamedTuple):
    """Every call that a file shows."""

    calls: list[SentCall]
    others: list[Usage]
    """The calls whose requests are no part of the conversation, such as a sub-agent's."""
    is_recording: bool
    """Whether the file has each request. If not, they are worked out from the turns."""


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
    # Costs are left out, since each request of a recording is counted by itself.
    old, new = ([(each.key, each.texts) for each in side] for side in (previous, request))
    same = request[: first_difference(old, new)]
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
    draft, header = Draft(fitter.count, pins), fitter.transcript.header
    calls = StableLoop(fitter.transcript, draft, usable, ()).calls(fitter.groups, fitter.recorded)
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


def _sent(fitter: Fitter, position: int) -> list[SentMessage]:
    transcript = fitter.transcript
    return as_sent(Draft(fitter.count), [*transcript.header, *transcript.messages[:position]])


def _may_cache(transcript: Transcript) -> bool:
    """Anthropic and Bedrock cache nothing unless the request has a breakpoint."""
    format = FORMATS[transcript.format]
    is_claude = format.is_sent and "claude" in format.model(transcript.body)
    if not (is_claude or format.name == "bedrock-converse"):
        return True
    text = as_json([transcript.body, transcript.records])
    return '"cache_control":{' in text or '"cachePoint":{' in text


def _run_of_recording(requests: list[Conversation], opened: Fitter) -> CallLog:
    """Several conversations may be interleaved, so a request is compared with all earlier ones."""
    run, count = CallLog([], [], is_recording=True), cache(opened.count)
    # A tree of the requests so far. A message leads to the last call that had it, and to the
    # number of the start that ends with it.
    starts: dict[object, tuple[int, int]] = {}
    for found in requests:
        try:
            fitter = Fitter(read_conversation(found), count)
        except TranscriptError:
            run.others.extend(filter(None, [found.usage]))
            continue
        transcript, end = fitter.transcript, len(found.records)
        start: object = FORMATS[transcript.format].model(transcript.body)
        follows, unchanged = None, 0
        for message in _sent(fitter, end):
            step = start, message.key, message.texts
            start = len(starts)
            if step in starts:
                follows, start = starts[step]
                unchanged += message.cost
            starts[step] = len(run.calls), start
        may_cache = bool(transcript.usage) or _may_cache(transcript)
        size = CallSize(fitter.counted, unchanged)
        run.calls.append(SentCall(fitter, end, *size, follows, transcript.usage, may_cache))
    return run


def _run_of_conversation(found: Conversation, opened: Fitter) -> CallLog:
    """A compaction replaces the history, so each stretch between two is read by itself."""
    run = CallLog([], [], is_recording=False)
    compactions = FORMATS[opened.transcript.format].compactions(found.records)
    for start, end in zip([0, *compactions], [*compactions, None], strict=True):
        fitter = opened
        if end is not None:
            try:
                stretch = read_conversation(found._replace(records=found.records[:end]))
            except TranscriptError:  # It has only bookkeeping, and so no calls.
                continue
            fitter = Fitter(stretch, opened.count)
        messages = fitter.transcript.messages
        run.others.extend(e.usage for e in messages[start:] if e.usage and e.role == "aside")
        for position, size in zip(call_positions(fitter), uncut_calls(fitter), strict=True):
            if start <= position < len(messages):
                usage = messages[position].usage
            elif position == len(messages) and end is None and not _is_counted(run):
                usage = None  # The call that would come next. A log with counts has not made it.
            else:
                continue
            follows = len(run.calls) - 1 if run.calls else None
            if run.calls and (last := run.calls[-1]).fitter is not fitter:
                size = size_after(_sent(last.fitter, last.position), _sent(fitter, position))
            run.calls.append(SentCall(fitter, position, *size, follows, usage))
    return run


def _is_counted(run: CallLog) -> bool:
    return any(call.usage for call in run.calls)


def run_of(conversations: list[Conversation], found: Conversation, opened: Fitter) -> CallLog:
    """All the requests of a recording, or else the calls of `found`, which `opened` has read."""
    run = _run_of_recording(recorded_requests(conversations), opened)
    if not run.calls:
        run = _run_of_conversation(found, opened)
    if not run.calls:  # The model has not spoken since a compaction at the start of the file.
        run.calls.append(SentCall(opened, len(found.records), opened.counted, 0, None, None))
    counted = [call.usage for call in run.calls if call.usage]
    # If the vendor never used its cache, we do not suppose that it did for the uncounted calls.
    if len(counted) > 1 and not any(each.cached or each.written for each in counted):
        return run._replace(calls=[call._replace(may_cache=False) for call in run.calls])
    return run
