"""Find the conversations in parsed JSON, and read each in its format."""

from collections.abc import Iterator
from typing import Any

from whatfits.inputs.errors import excerpt
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.formats.registry import FORMATS, is_list_of_messages, own_path, recognise
from whatfits.transcripts.formats.shared.format import Body, Clues, Format
from whatfits.transcripts.formats.shared.images import image_tokens, page_tokens
from whatfits.transcripts.formats.shared.messages import ROLES, with_outputs_found
from whatfits.transcripts.formats.shared.models import traits_of
from whatfits.transcripts.formats.shared.parts import add_thought_signatures, fields_of
from whatfits.transcripts.model import Entry, ModelTraits, Part, Transcript, TranscriptFinding
from whatfits.transcripts.objects import as_plain
from whatfits.transcripts.paths import Path, follow
from whatfits.transcripts.recordings import CHILDREN, Conversation, may_be_json, search

_USUAL_LISTS = ("messages", "input", "history", "conversations", "conversation", "items")
LISTS = (*_USUAL_LISTS, *(name for each in FORMATS.values() for name in each.lists))
_WRAPPERS = ("body", "params", "request", "kwargs", "values")  # Batch files, logs and LangGraph.
_OF_A_TRACE = frozenset(("traceId", "trace_id", *CHILDREN))
_OF_AN_ERROR = frozenset(
    (
        *("error", "message", "Message", "detail", "type", "__type", "object", "param", "code"),
        *("status", "status_code", "statusCode", "request_id", "requestId", "user_id", "title"),
    )
)
_FORMAT_NAMES = ", ".join(sorted({each.title for each in FORMATS.values()}))


def _list_in(value: Any) -> Path | None:
    """Where the messages of a single conversation are."""
    if isinstance(value, list):
        return ()
    if not isinstance(value, dict) or "role" in value or "call_id" in value:
        return None
    for name in LISTS:
        if isinstance(value.get(name), list):
            return (name,)
    if lens := own_path(value):
        return (lens,)
    if isinstance(value.get("input"), str):
        return ("input",)
    for name in _WRAPPERS:
        if isinstance(value.get(name), dict) and (inner := _list_in(value[name])):
            return (name, *inner)
    return None


def is_message(value: Any) -> bool:
    names = ("role", "type", "from")
    return isinstance(value, dict) and _list_in(value) is None and any(n in value for n in names)


def error_message(value: Any) -> str:
    """What an API's error says, if `value` is the body of one."""
    if isinstance(value, list) and len(value) == 1:  # Google streams even an error as a list.
        value = value[0]
    if not isinstance(value, dict) or not value.keys() <= _OF_AN_ERROR:
        return ""
    said = next(filter(None, map(value.get, ("error", "message", "Message", "detail"))), None)
    if isinstance(said, dict) and "error" in value:
        said = said.get("message") or said.get("type") or said.get("code") or "error"
    is_logged_message = "error" not in value and value.get("type") in ("user", "assistant")
    return excerpt(said, 200) if isinstance(said, str | int) and not is_logged_message else ""


def has_no_messages(data: Any) -> bool:
    """Whether its list of messages is there, and empty."""
    if isinstance(data, list) and data:
        return all(map(has_no_messages, data))
    path = _list_in(data)
    return path is not None and follow(data, path) == [] and not any(search(data))


def _at_usual_place(value: Any, outer: Path) -> Conversation | None:
    """The conversation in a list or a request body, found without a search."""
    if (path := _list_in(value)) is None:
        return None
    if not path:
        return Conversation(outer, value, {}, request=outer)
    body = follow(value, path[:-1])
    records = follow(body, path[-1:])
    records = records if isinstance(records, list) else []
    field = path[-1] if isinstance(path[-1], str) else ""
    holders = tuple(follow(value, path[:n]) for n in reversed(range(len(path))))
    return Conversation((*outer, *path), records, body, field, outer, holders)


def _may_be_recording(value: Any, found: Conversation | None) -> bool:
    if found is None or (isinstance(value, dict) and not _OF_A_TRACE.isdisjoint(value)):
        return True
    if not found.records:
        return may_be_json(found.body.get("input"))
    return not is_list_of_messages(found.records, is_expected=True)


def find_conversations(data: Any) -> list[Conversation]:
    """Most files have one. A data set, an export or a recording has many."""
    type_name, data = type(data).__name__, as_plain(data)
    if not isinstance(data, dict | list):
        raise TranscriptError("not_parsed", type=type_name)
    if said := error_message(data):
        raise TranscriptError("error_body", said=said)
    if isinstance(data, list) and data and _list_in(data[0]) is not None:
        first, found = data[0], [_at_usual_place(each, (n,)) for n, each in enumerate(data)]
    else:
        first, found = data, [_at_usual_place(data, ())]
    if _may_be_recording(first, found[0]) and (inside := list(search(data))):
        return inside
    if None in found:
        raise TranscriptError("no_messages", names=", ".join(LISTS))
    return [each for each in found if each]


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


def _add_hidden_costs(
    header: list[Entry], messages: list[Entry], model: str, traits: ModelTraits
) -> None:
    """Add what depends on the model: its prompt for tools, and its price for images and pages."""
    offers = (e for e in header if e.role == "tools" and (e.tools or e.key == "tools"))
    if traits.tool_prompt and (tools := next(offers, None)):
        tools.parts.append(Part("tools", "", hidden_cost=traits.tool_prompt))
    for entry in header + messages:
        for part, size, detail, pages in entry.images:
            if pages:
                part.hidden_cost = part.guess = pages * page_tokens(model)
            else:
                part.hidden_cost = image_tokens(size, detail, model)


def _drops_stale_thinking(body: Body) -> bool:
    """A request can ask Anthropic to drop the thinking that an edit has made invalid."""
    settings = body.get("additionalModelRequestFields") or body  # The first is Bedrock's place.
    binding = fields_of(fields_of(settings).get("thinking")).get("block_binding")
    return fields_of(binding).get("prefix_mismatch_behavior") == "drop_block"


def read_conversation(found: Conversation, format: Format | None = None) -> Transcript:
    records, body = found.records, found.body
    format = format or recognise(Clues(records, body, found.field))
    try:
        messages = list(with_outputs_found(format.read(records, body)))
    except TranscriptError as error:
        field = error.values.get("field")
        if field and all(isinstance(each, dict) and field not in each for each in records):
            raise TranscriptError("unknown_format", field=field, formats=_FORMAT_NAMES) from None
        raise
    header = list(format.read_header(body, records))
    faults = list(_role_faults(format, records, messages))
    faults += (
        TranscriptFinding("stored_context", {"name": name})
        for name in format.stored_context
        if body.get(name)
    )
    model = format.model(body, records)
    traits = traits_of(model, format.vendor)
    _add_hidden_costs(header, messages, model or format.vendor, traits)
    for entry, record in zip(messages, records, strict=True):
        if entry.role == "assistant":
            add_thought_signatures(entry, record)
    binds_thinking = traits.binds_thinking and not _drops_stale_thinking(body)
    rules = format.rules(body, messages)._replace(binds_thinking=binds_thinking)
    return Transcript(
        format.name,
        body,
        records,
        header,
        messages,
        faults,
        rules,
        model,
        traits,
        format.is_log,
        found.usage,
    )
