"""Find the conversations in parsed JSON, and tell which format each is in."""

from collections.abc import Iterator
from typing import Any

from whatfits.inputs.errors import excerpt
from whatfits.inputs.json_text import MAX_DEPTH
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.formats.registry import FORMATS, recognise
from whatfits.transcripts.formats.shared.format import Clues, Format
from whatfits.transcripts.formats.shared.messages import ROLES
from whatfits.transcripts.model import Entry, Path, Transcript, TranscriptFinding

_USUAL_LISTS = ("messages", "input", "history", "conversations", "conversation", "items")
LISTS = (*_USUAL_LISTS, *(name for each in FORMATS.values() for name in each.lists))
_WRAPPERS = ("body", "params", "request", "kwargs", "values")  # Batch files, logs and LangGraph.
_CONTAINERS = (dict, list, tuple)


def _check_depth(data: Any) -> None:
    """Level by level, because recursion is what the limit guards against."""
    level = [data]
    for _ in range(MAX_DEPTH):
        inner: list[Any] = []
        for value in level:
            inner += value.values() if isinstance(value, dict) else value
        # Going by id, a list that holds itself twice does not double each level.
        nested = {id(v): v for v in inner if type(v) is not str and isinstance(v, _CONTAINERS)}
        if not (level := [*nested.values()]):
            return
    raise TranscriptError("too_deep", most=MAX_DEPTH)


def _list_in(value: Any) -> Path | None:
    """Where the messages of a single conversation are."""
    if isinstance(value, list):
        return ()
    if not isinstance(value, dict) or "role" in value or "call_id" in value:
        return None
    for name in LISTS:
        if isinstance(value.get(name), list):
            return (name,)
    if isinstance(value.get("input"), str):
        return ("input",)
    for name in _WRAPPERS:
        if isinstance(value.get(name), dict) and (inner := _list_in(value[name])):
            return (name, *inner)
    return None


def is_message(value: Any) -> bool:
    names = ("role", "type", "from")
    return isinstance(value, dict) and _list_in(value) is None and any(n in value for n in names)


def find_conversations(data: Any) -> list[Path]:
    """The path to each list of messages. A data set, such as ShareGPT's, has many."""
    if not isinstance(data, dict | list):
        raise TranscriptError("not_parsed", type=type(data).__name__)
    _check_depth(data)
    if isinstance(data, list) and data and _list_in(data[0]) is not None:
        found = [((n,), _list_in(each)) for n, each in enumerate(data)]
    else:
        found = [((), _list_in(data))]  # type: ignore[list-item]
    paths = [(*outer, *inner) for outer, inner in found if inner is not None]
    if len(paths) < len(found):
        raise TranscriptError("no_messages", names=", ".join(LISTS))
    return paths


def follow(data: Any, path: Path) -> Any:
    for step in path:
        data = data[step]
    return data


def _role_faults(
    format: Format, records: list[Any], messages: list[Entry]
) -> Iterator[TranscriptFinding]:
    if format.is_sent and {record.get("role", "user") for record in records} <= ROLES.keys():
        return
    for entry, record in zip(messages, records, strict=True):
        if entry.role == "other":
            yield TranscriptFinding(
                "unknown_role", {"index": entry.index, "role": excerpt(entry.labels[0])}
            )
        elif format.is_sent and not (role := record.get("role", "user")).islower():
            yield TranscriptFinding("role_case", {"index": entry.index, "role": excerpt(role)})


def read_conversation(data: Any, path: Path) -> Transcript:
    field = path[-1] if path else None
    body = follow(data, path[:-1]) if isinstance(field, str) else {}
    records = follow(data, path)
    records = records if isinstance(records, list) else []
    format = recognise(Clues(records, body, field))
    messages = list(format.read(records))
    faults = list(_role_faults(format, records, messages))
    header, pairing = list(format.read_header(body)), format.pairing(body)
    return Transcript(format.name, body, records, header, messages, faults, pairing)
