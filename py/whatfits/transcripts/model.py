"""What every format is read into. It points into the vendor's JSON, and never replaces it."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from whatfits.transcripts.paths import Path
from whatfits.wording import FINDINGS, fill

Role = Literal["system", "tools", "user", "assistant", "tool", "other", "aside"]
"""An aside is in the file but not in the request, like a sub-agent's side chain."""
PartKind = Literal[
    "system", "tools", "user", "reply", "call", "result", "thinking", "media", "other"
]
Wrap = Callable[[str], Any]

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
    """Where it lies in its message. None: it must not be rewritten."""
    wrap: Wrap | None = None
    """Makes a new text into what may stand at `path`, where a string may not."""
    hidden_cost: int = 0
    """What it costs besides its text, as an image does."""
    cost: int = 0
    gist: "Gist | None" = None


class Gist(NamedTuple):
    """What a later call may need of a text."""

    identifiers: tuple[str, ...]
    """Each once, in order of first mention."""
    failure: str
    """The words in which a result says that it failed."""


class Image(NamedTuple):
    """Its cost depends on the model, so it is priced once the whole request has been read."""

    part: Part
    size: tuple[int, int] | None
    detail: object


class Usage(NamedTuple):
    """The vendor's own count of one call, in tokens."""

    input: int
    """The whole request, with what was read from the cache or written to it."""
    output: int | None = None
    """The whole response, with its reasoning."""
    reasoning: int | None = None
    cached: int = 0
    """The part of the input that was read from the prompt cache."""
    written: int = 0
    """The part of the input that was written to the prompt cache."""
    written_for_an_hour: int = 0
    """The part of `written` that is kept for an hour, which costs more."""


@dataclass(eq=False)
class Entry:
    """One message; or, with no index, a field of the request such as `tools`."""

    key: str
    index: int | None
    role: Role
    # Tuples where they will do: the garbage collector walks every list of a long transcript.
    labels: tuple[str, ...] = ()
    """The short values that are sent with it: its role, names and call ids."""
    parts: list[Part] = field(default_factory=list)

    # Few messages have the rest, so making an entry does not set them.
    calls: tuple[tuple[str, str], ...] = field(default=(), init=False)
    """The id and the tool's name for each call that it makes."""
    answers: tuple[str, ...] = field(default=(), init=False)
    """The ids of the calls that it holds results for."""
    defines: tuple[str, ...] = field(default=(), init=False)
    """Other ids that a later message may name, such as that of a tool which the vendor ran."""
    refers: tuple[str, ...] = field(default=(), init=False)
    """The ids that it names. It stays or goes with the messages that they come from."""
    tools: tuple[tuple[str, Part], ...] = field(default=(), init=False)
    """The tools that it defines, by name."""
    signed: tuple[Part, ...] = field(default=(), init=False)
    """Thinking that is valid only while nothing before it changes."""
    images: tuple[Image, ...] = field(default=(), init=False)
    copies: tuple[tuple[Part, Path, Wrap | None], ...] = field(default=(), init=False)
    """Further places that hold a part's text, and must change with it."""
    strays: tuple[str, ...] = field(default=(), init=False)
    """The names of unknown fields that hold text."""
    continues: bool = field(default=False, init=False)
    """It is a further piece of the turn before it."""
    may_be_task: bool = field(default=True, init=False)
    """False for what has the user's role but is not theirs, such as a demonstration."""
    required_as: str = field(default="", init=False)
    """Why it is required whatever its role, if it is."""
    is_named: bool = field(default=False, init=False)
    has_uncounted: bool = field(default=False, init=False)
    usage: Usage | None = field(default=None, init=False)
    """Of the call that began this turn. On an aside, of a call that is no turn here."""
    cost: int = field(default=0, init=False)

    @property
    def starts_a_turn(self) -> bool:
        """Whether the model was called just before it."""
        return self.role == "assistant" and not self.continues


def aside(index: int) -> Entry:
    return Entry(str(index), index, "aside")


def rewritable(entries: Iterable[Entry], *kinds: PartKind) -> list[Part]:
    return [part for entry in entries for part in entry.parts if part.kind in kinds and part.path]


@dataclass(frozen=True)
class TranscriptFinding:
    """Something worth knowing about a transcript. People read `message`; programs, `code`."""

    code: str
    values: Mapping[str, Any]

    @property
    def message(self) -> str:
        text = fill(FINDINGS[self.code].text, self.values)
        number = self.values.get("conversation")
        return text if number is None else f"in conversation {number}, {text}"

    def __str__(self) -> str:
        return self.message


class Rules(NamedTuple):
    """What a format asks of its messages."""

    framing: int = 3
    """The tokens around each message and call. OpenAI's cookbook gives 3."""
    in_any_order: bool = False
    """A result need not come right after its call."""
    is_partial: bool = False
    """A call may be in an earlier part of the conversation, which the vendor holds."""
    alternates: bool = False
    """The user and the model must take turns."""
    drops_stale_thinking: bool = False
    """The request asks the vendor to drop the signed thinking that an edit has invalidated."""


@dataclass(eq=False)
class Transcript:
    """One conversation."""

    format: str
    body: Mapping[str, Any]
    """The request around the messages. Empty for a bare list."""
    records: list[Any]
    """The messages, as plain data."""
    header: list[Entry]
    messages: list[Entry]
    """One for each record."""
    faults: list[TranscriptFinding]
    rules: Rules
    usage: Usage | None = None
    """Of the call that sent this whole request."""

    @property
    def entries(self) -> list[Entry]:
        return self.header + self.messages
