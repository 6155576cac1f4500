"""What every format is read into. It points into the vendor's JSON, and never replaces it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from whatfits.core.text.identifiers import find_identifiers
from whatfits.wording import FINDINGS, fill

Path = tuple[str | int, ...]
Role = Literal["system", "tools", "user", "assistant", "tool", "other", "aside"]
"""An aside is in the file but not in the request, like a sub-agent's side chain."""
PartKind = Literal[
    "system", "tools", "user", "reply", "call", "result", "thinking", "media", "other"
]

# Data that was built in Python can hold what JSON cannot, such as a date.
as_json = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), skipkeys=True, default=str
).encode


@dataclass(eq=False, slots=True)
class Part:
    """A piece of a message that costs tokens."""

    kind: PartKind
    text: str
    path: Path | None = None
    """Where the text lies in its message. None: it must not be rewritten."""
    hidden_cost: int = 0
    """What it costs besides its text, as an image does."""
    cost: int = 0
    _identifiers: tuple[str, ...] | None = None

    def identifiers(self) -> tuple[str, ...]:
        if self._identifiers is None:
            self._identifiers = tuple(find_identifiers(self.text))
        return self._identifiers


@dataclass(eq=False, slots=True)
class Entry:
    """One message; or, with no index, a field of the request such as `tools`."""

    key: str
    index: int | None
    role: Role
    # Tuples where they will do: the garbage collector walks every list of a long transcript.
    labels: tuple[str, ...] = ()
    """The short values that are sent with it: its role, names and call ids."""
    parts: list[Part] = field(default_factory=list)
    calls: tuple[tuple[str, str], ...] = ()
    """The id and the tool's name for each call that it makes."""
    answers: tuple[str, ...] = ()
    """The ids of the calls that it holds results for."""
    continues: bool = False
    """It is a further piece of the turn before it."""
    may_be_task: bool = True
    """False for what has the user's role but is not theirs, such as a demonstration."""
    is_named: bool = False
    is_signed: bool = False
    has_uncounted: bool = False
    cost: int = 0


def rewritable(entries: Iterable[Entry], *kinds: PartKind) -> list[Part]:
    return [part for entry in entries for part in entry.parts if part.kind in kinds and part.path]


@dataclass(frozen=True)
class TranscriptFinding:
    """Something worth knowing about a transcript. People read `message`; programs, `code`."""

    code: str
    values: Mapping[str, Any]

    @property
    def message(self) -> str:
        return fill(FINDINGS[self.code].text, self.values)

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Pairing:
    """What a format asks of a call and its result."""

    in_any_order: bool = False
    """A result need not come right after its call."""
    is_partial: bool = False
    """A call may be in an earlier part of the conversation, which the vendor holds."""


@dataclass(eq=False)
class Transcript:
    """One conversation."""

    format: str
    body: Mapping[str, Any]
    """The request around the messages. Empty for a bare list."""
    records: list[Any]
    """The messages as they came."""
    header: list[Entry]
    messages: list[Entry]
    """One for each record."""
    faults: list[TranscriptFinding]
    pairing: Pairing

    @property
    def entries(self) -> list[Entry]:
        return self.header + self.messages
