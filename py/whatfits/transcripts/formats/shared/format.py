"""What a format must say of itself. The defaults are those of a plain list of chat messages."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cached_property
from typing import Any

from whatfits.transcripts.formats.shared.blocks import add_content, as_text
from whatfits.transcripts.formats.shared.messages import read_message, spelling_of
from whatfits.transcripts.model import Entry, Pairing, Part

_SCHEMAS = ("tools", "functions", "response_format", "text", "output_config")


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


def _types(values: list[Any]) -> set[str]:
    return {as_text(each.get("type")).lower() for each in values if isinstance(each, dict)}


class Clues:
    """What there is to tell a format by. `field` is the one of `body` that holds `records`."""

    def __init__(self, records: list[Any], body: Mapping[str, Any], field: object) -> None:
        self.objects = [record for record in records if isinstance(record, dict)]
        self.body, self.field = body, field
        self.names = set[str]().union(*self.objects)
        """Of every field of any record."""

    @cached_property
    def record_types(self) -> set[str]:
        """Of the records that have no role, in lower case."""
        has_types = "type" in self.names
        return _types([each for each in self.objects if "role" not in each] if has_types else [])

    @cached_property
    def block_types(self) -> set[str]:
        contents = (each.get("content") for each in self.objects)
        return _types([block for each in contents if isinstance(each, list) for block in each])


class Format(ABC):
    name: str
    """For programs: `FittedTranscript.format`, and the page's `data-format`."""
    title: str
    lists: tuple[str, ...] = ()
    """The fields that hold its messages, if they are not among the usual ones."""
    is_sent = False
    """Whether a vendor takes it as it is, so that a role's spelling matters."""
    tool_prompt_tokens = 0
    """What the vendor adds to a request that has tools."""

    @abstractmethod
    def recognise(self, clues: Clues) -> Sign: ...

    def read(self, records: list[Any]) -> Iterator[Entry]:
        """One entry for each record."""
        for index, record in enumerate(records):
            yield read_message(index, spelling_of(record, "role", index), record)

    def read_header(self, body: Mapping[str, Any]) -> Iterator[Entry]:
        """The request's other fields that cost tokens, in the order in which a model reads them."""
        for name in _SCHEMAS:
            value = body.get(name)
            if name in ("text", "output_config"):  # Of these, only the answer's schema is input.
                value = value.get("format") if isinstance(value, dict) else None
            if value:
                schemas = value if isinstance(value, list) else [value]
                parts = [Part("tools", as_text(schema)) for schema in schemas]
                if name == "tools" and self.tool_prompt_tokens:
                    parts.append(Part("tools", "", hidden_cost=self.tool_prompt_tokens))
                yield Entry(name, None, "tools", parts=parts)
        for name in ("system", "instructions"):
            if body.get(name):
                entry = Entry(name, None, "system", ("system",))
                add_content(entry, body[name], (), "system")
                yield entry
        if isinstance(body.get("input"), str):
            yield Entry("input", None, "user", ("user",), [Part("user", body["input"])])

    def pairing(self, body: Mapping[str, Any]) -> Pairing:
        return Pairing()

    def called_tools(self, entries: list[Entry]) -> set[str]:
        return {name for entry in entries for _, name in entry.calls}

    def write(self, kept: list[Any], gone: list[Any]) -> list[Any]:
        """The records that stay, mended where they referred to those that are gone."""
        return kept
