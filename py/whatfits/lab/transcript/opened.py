"""A conversation that the page has opened: counted once, so that the slider has little to do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from whatfits.core.counters import Counter
from whatfits.core.items import ContextOverflowError
from whatfits.inputs.errors import InputError, excerpt
from whatfits.transcripts.conversations import read_conversation
from whatfits.transcripts.files import TranscriptFile
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter, counter_for, used_tokens
from whatfits.transcripts.fitting.key_facts import facts_of
from whatfits.transcripts.loop import call_positions, run_of
from whatfits.transcripts.model import TranscriptFinding
from whatfits.transcripts.paths import follow, replaced
from whatfits.transcripts.recordings import Conversation
from whatfits.transcripts.results import MessageDecision
from whatfits.transcripts.review import review, tokens_by_kind
from whatfits.transcripts.warnings import warnings_for
from whatfits.transcripts.writing import changes_to

MOST_MESSAGES = 20_000
"""With more messages, an edit takes over a second. Only the page has this limit."""


@dataclass(frozen=True)
class Upload:
    name: str
    file: TranscriptFile
    conversations: list[Conversation]


@dataclass(frozen=True)
class Fit:
    draft: Draft | None
    """There is no draft when the required part overflows."""
    decisions: list[MessageDecision]
    used: int
    warnings: list[TranscriptFinding]


class Opened:
    def __init__(self, source: Upload, number: int, fitter: Fitter) -> None:
        self.source = source
        self.number = number
        """Which of the file's conversations it is, from 1."""
        self.found, self.fitter = source.conversations[number - 1], fitter
        self.kinds = tokens_by_kind(fitter)
        self.run = run_of(source.conversations, self.found, fitter)
        self.positions, self.calls = call_positions(fitter), self.run.calls
        self.findings = review(fitter)

    def fit(self, usable: int, pins: frozenset[int] = frozenset(), stable: bool = False) -> Fit:
        try:
            draft, decisions = self.fitter.fit(usable, pins, stable=stable)
        except ContextOverflowError as error:
            decided: Any = error.decisions
            return Fit(
                None, list(decided), error.required_tokens, warnings_for(self.fitter, Draft(len))
            )
        return Fit(
            draft, decisions, used_tokens(draft, decisions), warnings_for(self.fitter, draft)
        )

    @property
    def title(self) -> str:
        """The conversation's title, which only an export has."""
        body = self.fitter.transcript.body
        title = body.get("title") or body.get("name")
        return excerpt(title, 80) if isinstance(title, str) else ""

    def fitted_text(self, draft: Draft) -> str:
        """The fitted conversation alone, in its file's shape. A recording gives one request."""
        file, found = self.source.file, self.found
        request, path = follow(file.data, found.request), found.path[len(found.request) :]
        fitted = replaced(request, changes_to(request, path, self.fitter.transcript, draft))
        if len(found.request) == 1 and isinstance(file.data, list):
            return file.dump([fitted])
        return (TranscriptFile(fitted, is_indented=True) if found.request else file).dump(fitted)


def open_conversation(
    source: Upload, number: int, counter: Counter, on_progress: Callable[[float], None]
) -> Opened:
    """`on_progress` hears the share that is done, at each whole percent."""
    found = source.conversations[number - 1]
    if len(found.records) > MOST_MESSAGES:
        raise InputError("too_many_messages", n=len(found.records), most=MOST_MESSAGES)
    transcript = read_conversation(found)
    parts = [part for entry in transcript.entries for part in entry.parts]
    characters, done, percent = 1 + sum(len(part.text) for part in parts), 0, 0
    counts: dict[str, int] = {}
    counter = counter_for(transcript, counter)

    def count(text: str) -> int:
        return counts[text] if text in counts else counter(text)

    for part in parts:
        counts[part.text] = count(part.text)
        facts_of(part)
        done += len(part.text)
        if 100 * done // characters > percent:
            percent = 100 * done // characters
            on_progress(percent / 100)
    return Opened(source, number, Fitter(transcript, count))
