"""Find the requests inside a HAR file, a trace or a span, however deep they were put."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import parse_json_values
from whatfits.transcripts.formats.registry import is_list_of_messages, own_path
from whatfits.transcripts.formats.shared.parts import fields_of
from whatfits.transcripts.formats.shared.usage import find_usage, whole_number
from whatfits.transcripts.model import Usage
from whatfits.transcripts.paths import Lens, Path

CHILDREN = ("observations", "child_runs", "children", "spans")
_REQUEST = r"(?i)messages|input|prompt|contents|history|request|conversation"
_RESPONSE = r"(?i)output|response|completion|choices|candidates|result"
_NUMBERED = r"(gen_ai\.prompt|llm\.input_messages)\.\d+\."
# With a dot, these are attributes of a span.
_MAX_TOKENS = r"(?i)(.*\.)?(max_?(completion|output|new)?_?tokens|num_predict)"
_SETTINGS = (
    r"(?i)(.*\.)?((generation|inference)?_?config|(model|invocation)?_?param(eter)?s"
    r"|(model)?_?settings|options|extra)"
)
_NOT_FOR_CHAT = r"(?i)embed|moderation|tts|voyage"
_ONLY_COUNTS = r"(?i)count[-_]?tokens|/input_tokens"
_KIND_OF_SPAN = (
    *("type", "run_type", "langfuse.observation.type"),
    *("ai.operationId", "openinference.span.kind", "gen_ai.operation.name"),
)
_CALL_SPAN = r"(?i)generation|llm|chat|text_completion|generate_content|.*\.do(generate|stream)"
_STARTED = ("startedDateTime", "startTime", "start_time", "startTimeUnixNano")
_WRAPPING = r"\.(?:message|message_content|tool_call)(?=\.)"


class Conversation(NamedTuple):
    """Where a list of messages is, and what lies around it."""

    path: Path
    records: list[Any]
    body: Mapping[str, Any]
    field: str = ""
    """The name in `body` that it is under."""
    request: Path = ()
    """The way to its own request, in a file that holds more than that."""
    holders: tuple[Mapping[str, Any], ...] = ()
    """The objects around it, innermost first, such as a request and the HAR entry that has it."""

    @property
    def usage(self) -> Usage | None:
        if "all_messages" in self.field:  # The count beside these is the sum over a run's calls.
            return None
        return next(filter(None, map(find_usage, self.holders)), None)

    @property
    def max_tokens(self) -> int:
        """The most tokens that the request allows for its answer, or 0 if it does not say."""
        return next(filter(None, map(_max_tokens, self.holders)), 0)


def _is_a_call(holder: Mapping[str, Any]) -> bool | None:
    """Whether a HAR entry or a span is a call that a model answered. None if it does not say."""
    response = fields_of(holder.get("response"))
    status = response.get("status", response.get("status_code"))
    if (isinstance(status, int) and not 200 <= status < 300) or holder.get("error"):
        return False
    if "postData" in (request := fields_of(holder.get("request"))):
        return not re.search(_ONLY_COUNTS, str(request.get("url")))
    for name in _KIND_OF_SPAN:
        kind = holder.get(name)
        if isinstance(kind, str) and (name != "type" or kind.isupper()):
            return bool(re.fullmatch(_CALL_SPAN, kind))
    return None


def _is_continued_by(earlier: Conversation, later: Conversation) -> bool:
    is_longer = 0 < len(earlier.records) < len(later.records)
    return is_longer and earlier.records[-1] in later.records[len(earlier.records) - 1 :]


def _start_time(found: Conversation) -> str:
    times = (holder[name] for holder in found.holders for name in _STARTED if name in holder)
    return str(next(times, ""))


def recorded_requests(conversations: list[Conversation]) -> list[Conversation]:
    """The requests that a recording shows a model answering, in the order in which they were sent.

    There are none in a data set or an export. There are none either for a single request without
    the vendor's count, since its own turns then tell more.
    """
    sure, possible = [], []
    for found in conversations:
        said = [each for each in map(_is_a_call, found.holders) if each is not None]
        last_role = fields_of(found.records[-1]).get("role") if found.records else ""
        if said and all(said):
            sure.append(found)
        elif not said and last_role not in ("assistant", "model"):
            possible.append(found)
    is_log = any(each.usage for each in possible) or any(
        map(_is_continued_by, possible, possible[1:])
    )
    requests = sure or (possible if is_log else [])
    if len(conversations) == 1 and not conversations[0].usage:
        return []
    return sorted(requests, key=_start_time)


def _max_tokens(fields: Mapping[str, Any], depth: int = 0) -> int:
    for name, value in fields.items():
        if re.fullmatch(_MAX_TOKENS, str(name)) and (most := whole_number(value)):
            return most
        if depth < 2 and re.fullmatch(_SETTINGS, str(name)):
            with suppress(InputError):  # A span has its settings as JSON text.
                inner = JSON_TEXT.open(value) if may_be_json(value) else value
                if isinstance(inner, dict) and (most := _max_tokens(inner, depth + 1)):
                    return most
    return 0


class _JsonText(Lens):
    def open(self, value: str) -> Any:
        return parse_json_values(value)[0]

    def close(self, value: str, inside: Any) -> str:
        return json.dumps(inside, ensure_ascii=False)


class _KeyValues(Lens):
    """OTLP's [{"key": "a", "value": {"stringValue": "b"}}], as {"a": "b"}."""

    def open(self, value: list[Any]) -> dict[str, Any]:
        return {each["key"]: next(iter(each["value"].values()), None) for each in value}

    def close(self, value: list[Any], inside: dict[str, Any]) -> list[Any]:
        old, before = {each["key"]: each for each in value}, self.open(value)
        return [
            old[key] if key in old and before[key] == new else self._pair(key, new)
            for key, new in inside.items()
        ]

    def _pair(self, key: str, value: Any) -> dict[str, Any]:
        return {"key": key, "value": {"stringValue": value}}

    def suits(self, value: list[Any]) -> bool:
        return all(
            isinstance(each, dict)
            and isinstance(each.get("key"), str)
            and isinstance(each.get("value"), dict)
            for each in value
        )


class _Numbered(Lens):
    """Attributes such as "gen_ai.prompt.0.role", as a list of messages.

    Each message remembers its attributes' names, so that they can be written back.
    """

    def open(self, value: dict[str, Any]) -> list[Any]:
        messages: dict[str, Any] = {}
        for name, each in value.items():
            if start := re.match(_NUMBERED, str(name)):
                message = messages.setdefault(start[0], {"metadata": {}})
                steps = re.sub(_WRAPPING, "", name[start.end() - 1 :]).split(".")[1:]
                steps = ["content" if step == "contents" else step for step in steps[:9]]
                holder = message
                for step in steps[:-1]:
                    if not isinstance(holder.get(step), dict):
                        holder[step] = {}
                    holder = holder[step]
                holder[steps[-1]] = each
                message["metadata"][name] = steps
        return [self._listed(messages[n]) for n in sorted(messages, key=lambda n: (len(n), n))]

    def _listed(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if value and [*value] == [str(n) for n in range(len(value))]:
            return [self._listed(each) for each in value.values()]
        return {name: self._listed(each) for name, each in value.items()}

    def close(self, value: dict[str, Any], inside: list[Any]) -> dict[str, Any]:
        closed = {name: each for name, each in value.items() if not re.match(_NUMBERED, str(name))}
        for number, message in enumerate(inside):
            for name, steps in message["metadata"].items():
                with suppress(LookupError, TypeError):  # It was an image, and has gone.
                    each = message
                    for step in steps:
                        each = each[int(step) if isinstance(each, list) else step]
                    closed[re.sub(_NUMBERED, rf"\1.{number}.", name, count=1)] = each
        return closed


JSON_TEXT, _KEY_VALUES, _NUMBERED_ATTRIBUTES = _JsonText(), _KeyValues(), _Numbered()


def may_be_json(value: Any) -> bool:
    return isinstance(value, str) and value.lstrip().startswith(("[", "{", '"'))


def _found(path: Path, records: list[Any], holders: tuple[Any, ...], name: str) -> Conversation:
    texts = [n + 1 for n, step in enumerate(path) if step is JSON_TEXT]
    request = path[: texts[-1]] if texts else path[:-1]
    body = {each: value for each, value in (holders or [{}])[-1].items() if each != name}
    return Conversation(path, records, body, name, request, holders[::-1])


def _is_prompt_request(value: dict[str, Any], path: Path) -> bool:
    """The Responses API takes a text in place of messages. So do models that hold no chat."""
    model = str(value.get("model", ""))
    is_chat = bool(model or "instructions" in value) and not re.search(_NOT_FOR_CHAT, model)
    is_body = bool(path) and (path[-1] is JSON_TEXT or path[-1] in ("body", "parsed_body"))
    return is_body and is_chat and isinstance(value.get("input"), str)


def _search_fields(value: dict[str, Any], path: Path, holders: tuple[Any, ...]) -> list[Any]:
    if lens := own_path(value):
        return [_found((*path, lens), lens.open(value), holders, "")]
    names = [name for name in value if isinstance(name, str) and not re.search(_RESPONSE, name)]
    requests = [name for name in names if re.search(_REQUEST, name) and name not in CHILDREN]

    def under(names: list[str]) -> list[Conversation]:
        return [each for n in names for each in search(value[n], (*path, n), holders, n)]

    # A span often has its request several times over, so the first is enough.
    found = next(filter(None, (under([name]) for name in requests)), [])
    if not found and any(re.match(_NUMBERED, name) for name in names):
        records = _NUMBERED_ATTRIBUTES.open(value)
        found = [_found((*path, _NUMBERED_ATTRIBUTES), records, holders, "")]
    if not found and _is_prompt_request(value, path):
        found = [_found((*path, "input"), [], holders, "input")._replace(body=value)]
    rest = [name for name in names if name not in requests and (name in CHILDREN or not found)]
    return found + under(rest)


def search(
    value: Any, path: Path = (), holders: tuple[Any, ...] = (), name: str = ""
) -> Iterator[Conversation]:
    """`holders` are the objects around `value`, back to the nearest list."""
    if len(path) > 60:
        return
    if isinstance(value, dict):
        yield from _search_fields(value, path, (*holders, value))
    elif isinstance(value, list) and value:
        if is_list_of_messages(value, is_expected=bool(re.search(_REQUEST, name))):
            yield _found(path, value, holders, name)
        elif _KEY_VALUES.suits(value):
            yield from search(_KEY_VALUES.open(value), (*path, _KEY_VALUES), holders)
        else:
            for n, each in enumerate(value):
                around = (holders, name) if isinstance(each, list) else ((), "")
                yield from search(each, (*path, n), *around)
    elif may_be_json(value):
        try:
            (inside,) = parse_json_values(value)
        except (InputError, ValueError):
            return
        yield from search(inside, (*path, JSON_TEXT), holders, name)
