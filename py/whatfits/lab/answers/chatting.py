"""A chat with tools: from OpenAI's shapes to Granite's prompt, and back from what it writes."""

import json
import re
from collections.abc import Sequence
from typing import Any

from whatfits.lab.answers.asking import Ask
from whatfits.lab.answers.messages import read_messages, read_tools
from whatfits.lab.answers.templates import ChatCall

MOST_READ = 4096
MOST_WRITTEN = 256

_WRITTEN_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|(?=<tool_call>)|\Z)", re.DOTALL)
_CALL_START = re.compile(r'\{\s*"name"\s*:\s*"([^"\\]+)"\s*,\s*"arguments"\s*:')


def tool_ask(messages: Sequence[Any], tools: Sequence[Any] | None = None) -> Ask:
    """The prompt for the assistant's next message. What a vendor would refuse is a ValueError."""
    return Ask(
        tuple(read_messages(messages)),
        tuple(read_tools(tools)),
        template="granite",
        most_read=MOST_READ,
        most_written=MOST_WRITTEN,
    )


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _name_and_arguments(written: str) -> tuple[str, str] | None:
    """The arguments stay as the model wrote them, even where they are not JSON."""
    if start := _CALL_START.match(written):
        name, arguments = start[1], written[start.end() :]
        if _parsed(arguments) is None:  # Otherwise the model left out the call's closing brace.
            arguments = arguments.removesuffix("}")
        # Granite sometimes writes the JSON inside a string, as OpenAI's own shape has it.
        inner = _parsed(arguments)
        return name, inner if isinstance(inner, str) else arguments.strip()
    call = _parsed(written)
    if isinstance(call, dict) and call.keys() <= {"name", "arguments"}:
        name = call.get("name")
        if name and isinstance(name, str):
            return name, json.dumps(call.get("arguments", {}), ensure_ascii=False)
    return None


def reply_of(ask: Ask, text: str) -> dict[str, Any]:
    """The assistant message that `text` stands for.

    A call may name a tool that does not exist, and its arguments may not be JSON. A call with no
    readable name stays in the content, with its tags.
    """
    calls: list[ChatCall] = []

    def take_call(found: re.Match[str]) -> str:
        if not (call := _name_and_arguments(found[1].strip())):
            return found[0]
        calls.append(ChatCall(f"call_{ask.key[:8]}{len(calls)}", *call))
        return ""

    content = _WRITTEN_CALL.sub(take_call, text)
    if not calls:
        return {"role": "assistant", "content": text}
    tool_calls = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id_, name, arguments in calls
    ]
    return {"role": "assistant", "content": content.strip() or None, "tool_calls": tool_calls}
