"""What a format must say of itself. The defaults are those of a plain list of chat messages."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence, Set
from enum import IntEnum
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_content
from whatfits.transcripts.formats.shared.messages import read_message, spelling_of
from whatfits.transcripts.formats.shared.parts import fields_of
from whatfits.transcripts.formats.shared.tools import schemas
from whatfits.transcripts.formats.shared.unknown import add_strays, as_text
from whatfits.transcripts.model import Entry, Part, Rules, Transcript
from whatfits.transcripts.paths import Lens, Path

Mends = dict[int, dict[Path, Any]]
"""By a message's position, new values for places in it."""
Body = Mapping[str, Any]

# With a dot, they are attributes of a span.
_TOOLS = ("tools", "functions", "gen_ai.tool.definitions", "ai.prompt.tools")
_INSTRUCTIONS = ("system", "instructions", "gen_ai.system_instructions")
_ANSWER_SCHEMAS = ("response_format", "text_format", "output_format")
_ABOUT_A_REQUEST = frozenset(
    (
        *("model", "input", "output", "response", "stop", "user", "tool_choice", "toolChoice"),
        *("name", "title", "summary", "description", "statusMessage", "text", "prompt_cache_key"),
        *_ANSWER_SCHEMAS,
        *_TOOLS,
        *_INSTRUCTIONS,
    )
)
WRAPPERS = ("message", "kwargs", "data", "payload")
"""The fields under which a log or a framework may keep a message."""
_RECORDS_SEARCHED = 12
_SOUNDS_SENT = r"(?i)system|instruct|prompt|context|document|preamble"


class Sign(IntEnum):
    """How much speaks for a format. The strongest sign wins, and then the first in the registry."""

    NONE = 0
    NOTHING_AGAINST = 1
    CONTENT = 2
    """Kinds of block, or a request's fields, that formats which wrap it have too."""
    FIELD = 3
    """A field that only it has."""
    RECORD = 4
    """Records that are shaped as only it shapes them."""


def _types(values: list[dict[str, Any]]) -> set[str]:
    return {as_text(each.get("type")).lower() for each in values}


class Clues:
    """What there is to tell a format by. `field` is the one of `body` that holds `records`."""

    def __init__(self, records: list[Any], body: Body, field: str) -> None:
        objects = [record for record in records if isinstance(record, dict)]
        self.body, self.field = body, field
        self.names = set[str]().union(*objects)
        """Of every field of any record."""
        untitled = [each for each in objects if "role" not in each] if "type" in self.names else []
        self.record_types = _types(untitled)
        """Of the records that have no role, in lower case."""
        self.has_parts = "parts" in self.names and (
            2 * sum("parts" in each for each in objects) > len(objects)
        )
        """Whether most records have `parts`. Their blocks are then those."""
        name = "parts" if self.has_parts else "content"
        lists = [each[name] for each in objects if type(each.get(name)) is list]
        blocks = [block for each in lists for block in each if isinstance(block, dict)]
        self.block_types, self.block_names = _types(blocks), set[str]().union(*blocks)


def instructions(name: str) -> Entry:
    return Entry(name, None, "system", ("system",))


class Format(ABC):
    name: str
    """For programs: `FittedTranscript.format`, and the page's `data-format`."""
    title: str
    vendor = ""
    """Whose way of counting applies, where the request names no model."""
    lists: tuple[str, ...] = ()
    """The fields that hold its messages, if they are not among the usual ones."""
    is_sent = False
    """Whether a vendor takes it as it is, so that roles' spelling and unknown fields matter."""
    own_fields: Set[str] = frozenset()
    """Further fields of a request that it knows."""
    stored_context: tuple[str, ...] = ()
    """The fields of a request that bring in tokens which the vendor holds."""
    is_log = False
    """Whether it is a program's record of a run, which leaves out the tools."""
    text_type = "text"
    """The `type` of a block that holds text."""

    @abstractmethod
    def recognise(self, clues: Clues) -> Sign: ...

    def lens_for(self, body: Body) -> Lens | None:
        """For a format that does not keep its messages in a list: what makes one of `body`."""
        return None

    def read(self, records: list[Any], body: Body) -> Iterator[Entry]:
        """One entry for each record."""
        for index, record in enumerate(records):
            yield read_message(index, spelling_of(record, "role", index), record)

    def read_header(self, body: Body, records: list[Any]) -> Iterator[Entry]:
        """The request's other fields that cost tokens, in the order in which a model reads them."""
        if not body:
            return
        for name in _TOOLS:
            yield from schemas(name, body.get(name), self.model(body) or self.vendor)
        for name in _ANSWER_SCHEMAS:
            yield from schemas(name, body.get(name))
        for name in ("text", "output_config"):  # Of these, only the answer's schema is input.
            yield from schemas(name, fields_of(body.get(name)).get("format"))
        for name in _INSTRUCTIONS:
            if body.get(name):
                entry = instructions(name)
                self.add_instructions(entry, body[name])
                entry.strays = () if "." in name else entry.strays  # A span has its own parts.
                yield entry
        yield from self._strays(body, records) if self.is_sent else ()
        if isinstance(body.get("input"), str) and not records:
            yield Entry("input", None, "user", ("user",), [Part("user", body["input"])])

    def add_instructions(self, entry: Entry, value: Any) -> None:
        add_content(entry, value, (), "system")

    def _strays(self, body: Body, records: list[Any]) -> Iterator[Entry]:
        """A data set may repeat its opening messages in fields of their own."""
        opening = [fields_of(each).get("content") for each in records[:2]]
        for name in [each for each in body if each not in _ABOUT_A_REQUEST]:
            is_known = name in self.own_fields or "." in str(name) or str(name)[-1:].isdigit()
            is_text = isinstance(body[name], str) or re.search(_SOUNDS_SENT, str(name))
            if is_text and not is_known and body[name] not in opening:
                entry = Entry(str(name), None, "system")
                add_strays(entry, {name: body[name]}, set())
                yield from [entry] if entry.strays else ()

    def model(self, body: Body, records: Sequence[Any] = ()) -> str:
        """The model's name, from the request or else from its first reply. It may be empty."""
        named = [body.get(name) for name in ("model", "modelId", "gen_ai.request.model")]
        for record in () if any(named) else map(fields_of, records[:_RECORDS_SEARCHED]):
            fields = next((record[n] for n in WRAPPERS if isinstance(record.get(n), dict)), record)
            for each in (fields, fields_of(fields.get("response_metadata"))):
                named += (each.get("model"), each.get("model_name"))
        return next((each.lower() for each in named if each and isinstance(each, str)), "")

    def rules(self, body: Body, messages: list[Entry]) -> Rules:
        return Rules()

    def compactions(self, records: list[Any]) -> list[int]:
        """The positions of the records at which a log replaces its history with a summary."""
        return []

    def called_tools(self, entries: list[Entry]) -> set[str]:
        return {name for entry in entries for _, name in entry.calls}

    def mend(self, transcript: Transcript, gone: Set[int | None]) -> Mends:
        """What must change in the messages that stay, where they name those that are `gone`."""
        return {}


def relinked(records: list[Any], gone: Set[int | None], id: str, parent: str) -> Mends:
    """For a log that is read by following links: each skips the records that are gone."""
    parents: dict[str, Any] = {}
    mends: Mends = {}
    for index, record in enumerate(records):
        link = record.get(parent)
        is_broken = isinstance(link, str) and link in parents
        if index in gone and isinstance(record.get(id), str):
            parents[record[id]] = parents[link] if is_broken else link
        elif is_broken:
            mends[index] = {(parent,): parents[link]}
    return mends
