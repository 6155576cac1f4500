"""A conversation that the page has opened: counted once, so that the slider has little to do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from whatfits.core.counters import Counter
from whatfits.core.items import ContextOverflowError
from whatfits.transcripts.conversations import read_conversation
from whatfits.transcripts.files import TranscriptFile
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter, used_tokens
from whatfits.transcripts.model import Path, TranscriptFinding
from whatfits.transcripts.results import MessageDecision
from whatfits.transcripts.review import input_by_call, review, tokens_by_kind
from whatfits.transcripts.writing import replaced, write_messages


@dataclass(frozen=True)
class Upload:
    name: str
    file: TranscriptFile
    conversations: list[Path]


@dataclass(frozen=True)
class Fit:
    draft: Draft | None
    """None when the required part overflows."""
    decisions: list[MessageDecision]
    used: int
    warnings: list[TranscriptFinding]


class Opened:
    def __init__(self, source: Upload, number: int, fitter: Fitter) -> None:
        self.source = source
        self.number = number
        """Which of the file's conversations it is, from 1."""
        self.fitter = fitter
        self.kinds = tokens_by_kind(fitter)
        self.calls = input_by_call(fitter)
        self.findings = review(fitter)

    def fit(self, usable: int, pins: frozenset[int] = frozenset()) -> Fit:
        try:
            draft, decisions = self.fitter.fit(usable, pins)
        except ContextOverflowError as error:
            decided: Any = error.decisions
            return Fit(None, list(decided), error.required_tokens, self.fitter.faults)
        return Fit(draft, decisions, used_tokens(decisions), self.fitter.warnings(draft))

    def fitted_text(self, draft: Draft) -> str:
        """In the file's own shape. Of a data set, only this conversation."""
        file, path = self.source.file, self.source.conversations[self.number - 1]
        data, transcript = file.data, self.fitter.transcript
        if transcript.records:
            data = replaced(data, {path: write_messages(transcript, draft)})
        return file.dump([data[path[0]]] if len(self.source.conversations) > 1 else data)


def open_conversation(
    source: Upload, number: int, counter: Counter, on_progress: Callable[[float], None]
) -> Opened:
    """`on_progress` hears the share that is done, at each whole percent."""
    transcript = read_conversation(source.file.data, source.conversations[number - 1])
    parts = [part for entry in transcript.entries for part in entry.parts]
    characters, done, percent = 1 + sum(len(part.text) for part in parts), 0, 0
    counts: dict[str, int] = {}

    def count(text: str) -> int:
        return counts[text] if text in counts else counter(text)

    for part in parts:
        counts[part.text] = count(part.text)
        part.identifiers()
        done += len(part.text)
        if 100 * done // characters > percent:
            percent = 100 * done // characters
            on_progress(percent / 100)
    return Opened(source, number, Fitter(transcript, count))
