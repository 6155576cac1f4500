"""Read OpenAI's messages and tools, and refuse with a ValueError what a vendor would refuse."""

import json
import re
from typing import Any

from whatfits.inputs.errors import excerpt
from whatfits.lab.answers.templates import ChatCall, ChatMessage
from whatfits.transcripts.objects import as_plain

ROLES = ("system", "developer", "user", "assistant", "tool")
_KINDS: dict[type, str] = {str: "a string", list: "a list", dict: "a dict"}


def _checked(value: Any, kind: type, where: str) -> Any:
    if value is None:
        raise ValueError(f"{where} is missing")
    if not isinstance(value, kind):
        advice = ". Use json.dumps" if kind is str and isinstance(value, dict) else ""
        raise ValueError(f"{where} must be {_KINDS[kind]}, not {type(value).__name__}{advice}")
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise ValueError(f"{where} holds half of a surrogate pair, which is not valid Unicode")
    return value


def _field(owner: dict[str, Any], name: str, kind: type, where: str) -> Any:
    return _checked(owner.get(name), kind, f'{where}["{name}"]')


def _text(content: Any, where: str) -> str:
    if not isinstance(content, list):
        return str(_checked(content, str, where))
    text = ""
    for number, part in enumerate(content):
        if not isinstance(part, dict) or part.get("type") != "text":
            raise ValueError(f'{where}[{number}] must be {{"type": "text", "text": ...}}')
        text += ("\n" if text else "") + _field(part, "text", str, f"{where}[{number}]")
    return text


def _call(call: Any, where: str) -> ChatCall:
    function = _field(_checked(call, dict, where), "function", dict, where)
    return ChatCall(
        _field(call, "id", str, where),
        _field(function, "name", str, f'{where}["function"]'),
        _field(function, "arguments", str, f'{where}["function"]'),
    )


def _message(message: Any, where: str) -> ChatMessage:
    role = _field(_checked(message, dict, where), "role", str, where)
    if role not in ROLES:
        raise ValueError(f"{where} has the role {excerpt(role)!r}. Use one of: {', '.join(ROLES)}")
    listed = _checked(message.get("tool_calls") or [], list, f'{where}["tool_calls"]')
    if listed and role != "assistant":
        raise ValueError(f"{where} has tool_calls, which only the assistant can make")
    calls = tuple(_call(call, f'{where}["tool_calls"][{n}]') for n, call in enumerate(listed))
    content = message.get("content")
    text = "" if calls and content is None else _text(content, f'{where}["content"]')
    call_id = _field(message, "tool_call_id", str, where) if role == "tool" else ""
    return ChatMessage("system" if role == "developer" else role, text, calls, call_id)


def _check_pairs(messages: list[ChatMessage]) -> None:
    """Each call needs one result, and the results come straight after their calls."""
    waiting: list[ChatCall] = []
    caller = 0
    for number, message in enumerate(messages):
        if message.role == "tool":
            call = next((call for call in waiting if call.id == message.call_id), None)
            if not call:
                raise ValueError(
                    f"messages[{number}] is a tool result, but no call with the id "
                    f"{excerpt(message.call_id)!r} is waiting for it. Keep or drop a call and "
                    "its result together"
                )
            waiting.remove(call)
        elif waiting:
            break
        else:
            waiting, caller = list(message.calls), number
    if waiting:
        raise ValueError(
            f"messages[{caller}] calls {excerpt(waiting[0].name)}, but no tool result with the id "
            f"{excerpt(waiting[0].id)!r} follows it"
        )


def read_messages(messages: Any) -> list[ChatMessage]:
    """They may be dicts, or an SDK's objects."""
    listed = _checked(as_plain(messages), list, "messages")
    if not listed:
        raise ValueError("messages is empty")
    read = [_message(each, f"messages[{number}]") for number, each in enumerate(listed)]
    _check_pairs(read)
    return read


def read_tools(tools: Any) -> list[str]:
    """Each tool as JSON text."""
    texts: dict[str, str] = {}
    for number, tool in enumerate(
        [] if tools is None else _checked(as_plain(tools), list, "tools")
    ):
        where = f"tools[{number}]"
        if not isinstance(tool, dict) or tool.get("type") != "function":
            raise ValueError(f'{where} must be {{"type": "function", "function": {{...}}}}')
        name = _field(_field(tool, "function", dict, where), "name", str, f'{where}["function"]')
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            raise ValueError(
                f"{where} is named {excerpt(name)!r}. Use up to 64 letters, digits, _ and -"
            )
        if name in texts:
            raise ValueError(f"{where} is a second tool named {name!r}")
        try:
            text = json.dumps(tool, ensure_ascii=False, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{where} is not JSON: {error}") from None
        texts[name] = _checked(text, str, where)
    return list(texts.values())
