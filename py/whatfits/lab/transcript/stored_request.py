"""An agent's whole history, as one request to Anthropic's Messages API."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from whatfits.core.counters import count_chars
from whatfits.core.replay.script import padded
from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Choice, Each, Field, Flag, Many, Name, Table, Text, Whole
from whatfits.lab.transcript.opened import Opened, Upload, open_conversation
from whatfits.transcripts.conversations import find_conversations
from whatfits.transcripts.files import TranscriptFile

MAX_MESSAGES = 200
MAX_TOKENS = 1_000_000
_MOST_BLOCKS = 20
_MOST_TOOLS = 100

Json = dict[str, Any]


class _AsItIs:
    def read(self, value: object) -> object:
        return value


class _Content:
    """A text, or a list of blocks of these types."""

    def __init__(self, *types: str) -> None:
        self._blocks = Many(_Block(types), _MOST_BLOCKS)

    def read(self, value: object) -> object:
        if not value:
            raise InputError("empty")
        return Text().read(value) if isinstance(value, str) else self._blocks.read(value)


class _Block:
    def __init__(self, types: tuple[str, ...]) -> None:
        self._type = Table({"type": Choice(types)}, ("type",))

    def read(self, value: object) -> Json:
        block = _OBJECT.read(value)
        named = self._type.read({name: block[name] for name in block.keys() & {"type"}})
        return _BLOCKS[named["type"]].read(block) | named


def _block(needed: dict[str, Field], **optional: Field) -> Table:
    return Table({"type": Text(), "cache_control": _OBJECT, **needed, **optional}, tuple(needed))


_OBJECT = Each(_AsItIs())
_SIZE = Whole(1, MAX_TOKENS)
_BLOCKS = {
    "text": _block({"text": Text()}, size=_SIZE),
    "thinking": _block({"thinking": Text(), "signature": Text()}, size=_SIZE),
    "image": _block({"source": Each(Text())}),
    "tool_use": _block({"id": Name(), "name": Name(), "input": _OBJECT}, size=_SIZE),
    "tool_result": _block(
        {"tool_use_id": Name(), "content": _Content("text", "image")}, is_error=Flag(), size=_SIZE
    ),
}
_MESSAGE = Table(
    {"role": Choice(("user", "assistant")), "content": _Content(*_BLOCKS)}, ("role", "content")
)
_TOOL = Table({"name": Name(), "description": Text(), "input_schema": _OBJECT}, ("name",))
_REQUEST = Table(
    {
        "model": Name(),
        "max_tokens": _SIZE,
        "thinking": Table({"type": Name(), "budget_tokens": _SIZE}),
        "cache_control": _OBJECT,
        "system": Text(),
        "tools": Many(_TOOL, _MOST_TOOLS),
        "messages": Many(_MESSAGE, MAX_MESSAGES),
    },
    ("model", "max_tokens", "messages"),
)


def _blocks_in(owner: Json) -> list[Json]:
    """All its blocks, with those inside a result."""
    content = owner.get("content")
    blocks = content if isinstance(content, list) else []
    return [each for block in blocks for each in (block, *_blocks_in(block))]


def _padded_place(block: Json) -> tuple[Json, str]:
    """Where the text lies that a block's `size` makes longer."""
    if block["type"] == "tool_use":
        return block["input"], "content"
    return block, "content" if block["type"] == "tool_result" else block["type"]


@lru_cache(maxsize=2)
def _opened(stored: str) -> Opened:
    request = json.loads(stored)
    for block in (each for message in request["messages"] for each in _blocks_in(message)):
        if size := block.pop("size", 0):
            owner, name = _padded_place(block)
            owner[name] = padded(owner[name], size, count_chars)
    upload = Upload("", TranscriptFile(request, is_indented=True), find_conversations(request))
    return open_conversation(upload, 1, count_chars, lambda share: None)


@dataclass(frozen=True)
class StoredRequest:
    stored: str
    """The request as JSON, a message to a line, with each `size` still a number."""

    def __reduce__(self) -> tuple[type, tuple[str]]:
        """A build pickles this, and what `opened` remembers cannot be pickled."""
        return StoredRequest, (self.stored,)

    @cached_property
    def opened(self) -> Opened:
        return _opened(self.stored)

    @property
    def request(self) -> Json:
        """The request with its filler."""
        request: Json = self.opened.source.file.data
        return request

    def pins(self, images: bool, thinking: bool) -> frozenset[int]:
        """The positions of the messages that have what is to be pinned."""
        messages = enumerate(self.opened.fitter.transcript.messages)
        return frozenset(
            n for n, each in messages if (images and each.images) or (thinking and each.signed)
        )


def _as_stored(request: Json) -> str:
    def member(name: str) -> str:
        value = request[name]
        if not (isinstance(value, list) and value):
            return json.dumps(value, ensure_ascii=False)
        lines = ",\n".join(f"      {json.dumps(each, ensure_ascii=False)}" for each in value)
        return f"[\n{lines}\n    ]"

    text = "{\n" + ",\n".join(f'    "{name}": {member(name)}' for name in request) + "\n  }"
    return str(Text().read(text))


class RequestField:
    def read(self, value: object) -> StoredRequest:
        request = _REQUEST.read(value)
        messages = request["messages"]
        if not messages or {messages[0]["role"], messages[-1]["role"]} != {"user"}:
            raise InputError("not_the_users_turn").at("messages")
        sized = [block for each in messages for block in _blocks_in(each) if "size" in block]
        for owner, name in map(_padded_place, sized):
            if not isinstance(owner.get(name), str):
                raise InputError("nothing_to_pad").at("messages")
        stored = _as_stored(request)
        if count_chars(stored) + sum(block["size"] for block in sized) > MAX_TOKENS:
            raise InputError("history_too_long", most=MAX_TOKENS)
        return StoredRequest(stored)
