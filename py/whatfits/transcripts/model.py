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
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(name): _with_text_keys(each) for name, each in value.items()}
    return [*map(_with_text_keys, value)] if isinstance(value, list | tuple) else value


def as_json(value: Any) -> str:
    try:
        return _encode(value)
    except TypeError:  # The encoder's `default` is not asked about keys.
        return _encode(_with_text_keys(value))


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
    guess: int = 0
    """The part of its cost that nothing in the request bears out, as for a linked file."""
    is_upload: bool = False
    """It is an image or a file that the user attached."""
    facts: "KeyFacts | None" = None


class KeyFacts(NamedTuple):
    """What a later call may need of a text."""

    identifiers: tuple[str, ...]
    """Each comes once, in order of first mention."""
    failure: str = ""
    """The words in which a result says that it failed."""
    opening: str = ""
    """A result's first sentence."""
    fields: tuple[str, ...] = ()
    """A record's short fields, such as `status=cancelled`."""
    quoted: frozenset[str] = frozenset()
    """The ids that the opening and the fields hold."""
    tokens_gone_before: int = 0
    """What an earlier fit took out of this text, by its marks."""


class Image(NamedTuple):
    """Its cost depends on the model, so it is priced once the whole request has been read."""

    part: Part
    size: tuple[int, int] | None
    detail: object
    pages: int = 0
    """For a PDF, whose pages a model is shown as images."""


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
    answer_starts: tuple[int, ...] = field(default=(), init=False)
    """For each of those, the position of its first part."""
    defines: tuple[str, ...] = field(default=(), init=False)
    """Other ids that a later message may name, such as that of a tool which the vendor ran."""
    refers: tuple[str, ...] = field(default=(), init=False)
    """The ids that it names. It stays or goes with the messages that they come from."""
    tools: tuple[tuple[str, Part], ...] = field(default=(), init=False)
    """The tools that it defines, by name."""
    signed: tuple[Part, ...] = field(default=(), init=False)
    """Thinking that is valid only while nothing before it changes."""
    sealed: tuple[tuple[Part, int], ...] = field(default=(), init=False)
    """Thinking whose real length is hidden, each with the length of its encrypted data."""
    images: tuple[Image, ...] = field(default=(), init=False)
    copies: tuple[tuple[Part, Path, Wrap | None], ...] = field(default=(), init=False)
    """Further places that hold a part's text, and must change with it."""
    strays: tuple[str, ...] = field(default=(), init=False)
    """The names of unknown fields that hold text."""
    continues: bool = field(default=False, init=False)
    """It is a further piece of the turn before it."""
    may_be_task: bool = field(default=True, init=False)
    """False for what has the user's role but is not theirs, such as a demonstration."""
    may_be_users: bool = field(default=False, init=False)
    """It has the user's role, and only its place suggests that it is a tool's output."""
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
    binds_thinking: bool = True
    """The vendor refuses signed thinking after any change before it."""


class ModelTraits(NamedTuple):
    """How a model differs from the one that our estimate follows."""

    tokenizer_scale: float = 1
    tool_prompt: int = 0
    """The tokens that the vendor adds to a request that has tools."""
    binds_thinking: bool = True
    hides_reasoning: bool = False
    """Its reasoning can be far longer than anything that the request shows of it."""
    forgets_reasoning: bool = False
    """It is not shown the reasoning from before the user's latest message."""
    is_named: bool = False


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
    model: str
    """Its name in lower case, if the request or a reply gives one."""
    traits: ModelTraits
    is_log: bool
    """It is a program's record of a run, which leaves out the tools and is never sent."""
    usage: Usage | None = None
    """Of the call that sent this whole request."""

    @property
    def may_run_tools(self) -> bool:
        """Whether the request offers a tool that the vendor defines, such as a web search."""
        return any(part.guess for entry in self.header for part in entry.parts)

    @property
    def entries(self) -> list[Entry]:
        return self.header + self.messages
