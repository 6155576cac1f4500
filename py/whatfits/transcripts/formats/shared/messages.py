"""Read a message that has a role and content. Most formats are this, or wrap it."""

from collections.abc import Mapping
from typing import Any

from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.formats.shared.blocks import (
    add_answer,
    add_call,
    add_content,
    add_unknown,
    as_text,
)
from whatfits.transcripts.model import Entry, PartKind, Path, Role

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


def spelling_of(record: Any, field: str, index: int) -> str:
    spelling = record.get(field) if isinstance(record, dict) else None
    if not isinstance(spelling, str):
        raise TranscriptError("not_a_message", index=index, field=field)
    return spelling.strip().lower()


def add_calls(entry: Entry, calls: Any, path: Path) -> None:
    for n, call in enumerate(calls if isinstance(calls, list) else ()):
        if not isinstance(call, dict):
            add_unknown(entry, call)
            continue
        inner = "function" if "function" in call else "custom"
        tool, where = call.get(inner), (*path, n, inner)
        if not isinstance(tool, dict):
            tool, where = call, (*path, n)
        field = "arguments" if "arguments" in tool else "args" if "args" in tool else "input"
        add_call(entry, call.get("id"), tool.get("name"), tool.get(field), (*where, field))


def read_message(index: int, spelling: str, fields: dict[str, Any], path: Path = ()) -> Entry:
    """A message with `content`, as OpenAI, Anthropic and those who wrap them write it."""
    role = ROLES.get(spelling, "other")
    entry = Entry(str(index), index, role, (spelling if role == "other" else role,))
    add_content(entry, fields.get("content"), (*path, "content"), TEXT_KINDS[role])
    if len(fields) == 2 and role != "tool" and isinstance(fields.get("content"), str):
        return entry  # Most messages are only a role and a text.
    if name := fields.get("name"):
        entry.is_named = True
        entry.labels += (as_text(name),)
    if role == "tool":
        ids = fields.get("tool_call_ids")  # SWE-agent's spelling.
        for id in ids if isinstance(ids, list) and ids else [fields.get("tool_call_id")]:
            add_answer(entry, id)
    elif role == "assistant":
        if "tool_calls" in fields:
            add_calls(entry, fields["tool_calls"], (*path, "tool_calls"))
        if isinstance(call := fields.get("function_call"), dict):
            where = (*path, "function_call", "arguments")
            add_call(entry, None, call.get("name"), call.get("arguments"), where)
        if fields.get("refusal"):
            add_unknown(entry, fields["refusal"], "reply")
        if fields.get("reasoning_content"):
            add_unknown(entry, fields["reasoning_content"], "thinking")
    elif entry.answers and not any(part.kind == "user" and part.text for part in entry.parts):
        entry.role = "tool"  # Anthropic sends results in the user's name.
    return entry
