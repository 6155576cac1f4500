"""Read a message that has a role and content. Most formats are this, or wrap it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.formats.shared.blocks import BlockReader, add_blocks, add_content
from whatfits.transcripts.formats.shared.parts import (
    add_answer,
    add_call,
    add_text,
    fields_of,
    items_of,
)
from whatfits.transcripts.formats.shared.unknown import add_strays, add_unknown, as_text
from whatfits.transcripts.formats.shared.usage import usage_of_reply
from whatfits.transcripts.model import Entry, Part, PartKind, Role
from whatfits.transcripts.paths import Path

ROLES: Mapping[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "gpt", "chatgpt", "bing", "bard", "model"), "assistant"),
    **dict.fromkeys(("tool", "function", "observation", "function_response"), "tool"),
    "function_call": "assistant",
}
TEXT_KINDS: Mapping[Role, PartKind] = {
    "system": "system",
    "user": "user",
    "assistant": "reply",
    "tool": "result",
    "other": "other",
}
_ANY_MESSAGE = frozenset(("role", "content", "name"))
_OF_A_RESULT = _ANY_MESSAGE | {"tool_call_id", "tool_call_ids"}
_OF_A_CALL = _ANY_MESSAGE | {"tool_calls"}
_THINKING = ("reasoning_content", "reasoning", "thinking")
_OF_A_REPLY = _OF_A_CALL | {"function_call", "refusal", "thinking_blocks", "reasoning_details"}
# How agents without tool calls begin a command's output. The last is our own mark.
_OUTPUT = re.compile(
    r"\s*(?:<(?:return_?code|exit_?code|output|observation|stdout|stderr|warning|exception"
    r"|(?:tool|function)[_-](?:use_|call_)?(?:response|results?|output)|[\w-]+-std(?:out|err))\b"
    r"|\[?(?:observation|exit ?code|(?:tool|function|command|code|execution)(?: call)? "
    r"(?:output|result|response)s?)(?: (?:of|for|from) \S+)?[]:]"
    r"|\[[^\]\n]+\] result:|\[shortened by)",
    re.IGNORECASE,
)
# A person might paste a log like this too, so it counts only if it is long and follows code.
_PERHAPS_OUTPUT = re.compile(r"(?i)\s*(?:(?:output|results?|stdout|stderr)(?: of \S+)?:|<result)")
_LONG_OUTPUT = 2_000
# How a model asks for a tool in its text: with tags, as in ReAct, or with nothing but JSON.
_CALL_IN_TEXT = re.compile(
    r"</(?:tool_call|function|function_calls|execute\w*)>\s*\Z|\nAction Input:"
    r"""|\A\s*(?:```\w*\s*)?\{\s*"(?:name|tool|action)":\s*"\w+",\s*"(?:arg|param|input|action)"""
)


def spelling_of(record: Any, field: str, index: int) -> str:
    spelling = record.get(field) if isinstance(record, dict) else None
    if not isinstance(spelling, str):
        raise TranscriptError("not_a_message", index=index, field=field)
    return spelling if spelling in ROLES else spelling.strip().lower()


def new_entry(index: int, spelling: str) -> Entry:
    role = ROLES.get(spelling, "other")
    return Entry(str(index), index, role, (spelling if role == "other" else role,), [])


def add_calls(entry: Entry, calls: Any, path: Path) -> None:
    if not isinstance(calls, list):
        return add_text(entry, calls or None, path, "other")
    for n, call in enumerate(calls):
        if not isinstance(call, dict):
            add_unknown(entry, call)
            continue
        inner = "function" if "function" in call else "custom"
        tool, where = call.get(inner), (*path, n, inner)
        if not isinstance(tool, dict):
            tool, where = call, (*path, n)
        field = "arguments" if "arguments" in tool else "args" if "args" in tool else "input"
        add_call(entry, call.get("id"), tool.get("name"), tool.get(field), (*where, field))
        if field not in tool:
            add_strays(entry, tool, {"name"})
    return None


def _add_thinking(entry: Entry, fields: dict[str, Any], path: Path) -> None:
    """A gateway may give the same thinking under several names."""
    add_content(entry, fields.get("thinking_blocks"), (*path, "thinking_blocks"), "thinking")
    details = [fields_of(each) for each in items_of(fields.get("reasoning_details"))]
    entry.has_uncounted |= any(each.get("data") for each in details)
    detailed = "".join(as_text(each.get("text") or each.get("summary")) for each in details)
    counted = [part.text for part in entry.parts if part.kind == "thinking"]
    if detailed:
        counted.append(add_unknown(entry, detailed, "thinking").text)
    first: Part | None = None
    for name in _THINKING:
        if first and fields.get(name) == first.text:
            entry.copies += ((first, (*path, name), None),)
        elif fields.get(name) and fields[name] not in ("".join(counted), *counted):
            add_text(entry, fields[name], (*path, name), "thinking")
            first = first or entry.parts[-1]


def _add_rest_of_reply(entry: Entry, fields: dict[str, Any], path: Path) -> None:
    if isinstance(call := fields.get("function_call"), dict):
        where = (*path, "function_call", "arguments")
        add_call(entry, None, call.get("name"), call.get("arguments"), where)
    if fields.get("refusal"):
        add_unknown(entry, fields["refusal"], "reply")
    entry.has_uncounted |= bool(fields.get("audio"))
    _add_thinking(entry, fields, path)
    entry.usage = usage_of_reply(fields)


def settle_role(entry: Entry) -> Entry:
    """Anthropic, Google and others send results in the user's name."""
    if entry.role == "user" and entry.answers:
        for part in entry.parts:
            is_reminder = part.text.rstrip().endswith("</system-reminder>") and part.text[0] == "<"
            if part.kind == "user" and (is_reminder or _OUTPUT.match(part.text)):
                part.kind = "result"
        has_words = any(part.kind == "user" and part.text for part in entry.parts)
        entry.role = "user" if has_words else "tool"
    return entry


def read_message(
    index: int,
    spelling: str,
    fields: dict[str, Any],
    path: Path = (),
    unsent: Set[str] = frozenset(),
) -> Entry:
    """A message with `content`. `unsent` are further fields, which are not for the model."""
    entry = new_entry(index, spelling)
    role, content = entry.role, fields.get("content")
    if type(content) is str:
        entry.parts.append(Part(TEXT_KINDS[role], content, (*path, "content")))
        if len(fields) == 2 and role != "tool":
            return entry  # Most messages are only a role and a text.
    elif content is not None:
        add_content(entry, content, (*path, "content"), TEXT_KINDS[role])
    if name := fields.get("name"):
        entry.is_named = True
        entry.labels += (as_text(name),)
    known = _ANY_MESSAGE
    if role == "tool":
        known, ids = _OF_A_RESULT, fields.get("tool_call_ids")  # SWE-agent's spelling.
        for id in () if entry.answers else items_of(ids) or [fields.get("tool_call_id")]:
            add_answer(entry, id)
    elif role == "assistant":
        known = _OF_A_CALL
        add_calls(entry, fields.get("tool_calls"), (*path, "tool_calls"))
        if not fields.keys() <= known:
            known = _OF_A_REPLY.union(_THINKING)
            _add_rest_of_reply(entry, fields, path)
    add_strays(entry, fields, known | unsent if unsent else known)
    return settle_role(entry)


def read_blocks(
    index: int, spelling: str, fields: dict[str, Any], name: str, read: BlockReader
) -> Entry:
    """A message whose format has blocks of its own, under `name`."""
    if name not in fields:
        return read_message(index, spelling, fields)
    entry = new_entry(index, spelling)
    add_blocks(entry, fields[name], (name,), TEXT_KINDS[entry.role], read)
    add_strays(entry, fields, {"role", "name", "finish_reason", name})
    return settle_role(entry)


def take_as_output(entry: Entry) -> None:
    entry.role = "tool"
    for part in entry.parts:
        part.kind = "result" if part.kind == "user" else part.kind


def _answers_a_call_in_text(text: str, previous: Entry) -> bool:
    reply = next((part.text for part in reversed(previous.parts) if part.kind == "reply"), "")
    is_paste = "```" in reply and len(text) > _LONG_OUTPUT and _PERHAPS_OUTPUT.match(text)
    return bool(is_paste or _CALL_IN_TEXT.search(reply))


def _find_output(entry: Entry, previous: Entry) -> None:
    text = next((part.text for part in entry.parts if part.kind == "user"), "")
    # OpenAI's chat has no place for a tool's image but a message of the user's.
    if _OUTPUT.match(text) or (previous.role == "tool" and not text):
        take_as_output(entry)
    elif previous.role == "assistant" and _answers_a_call_in_text(text, previous):
        take_as_output(entry)
        entry.may_be_users = True


def with_outputs_found(entries: Iterable[Entry]) -> Iterator[Entry]:
    """An agent that has no tool calls sends a command's output in the user's name."""
    previous = None
    for entry in entries:
        may_be_output = entry.role == "user" and entry.parts and not entry.answers
        if may_be_output and previous and previous.role in ("assistant", "tool"):
            _find_output(entry, previous)
        previous = previous if entry.role == "aside" else entry
        yield entry
