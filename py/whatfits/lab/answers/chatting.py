"""A chat with tools, from OpenAI's shapes to Granite's prompt, and back from what it writes.

The prompt is the one that Granite's own chat template renders. Its markers are kept apart from
the text, so no message, description or result can end a turn or fake a call.
"""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from whatfits.lab.answers.asking import Ask
from whatfits.lab.answers.messages import Call, Message, read_messages, read_tools

MOST_READ = 4096
MOST_WRITTEN = 256

START, ROLE_END, END = "<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>"
DEFAULT_SYSTEM = (
    "You are a helpful assistant. Please ensure responses are professional, accurate, and safe."
)
_BEFORE_TOOLS = (
    "You are a helpful assistant with access to the following tools. You may call one or more "
    "tools to assist with the user query.\n\nYou are provided with function signatures within "
    "<tools></tools> XML tags:\n<tools>"
)
_AFTER_TOOLS = (
    "\n</tools>\n\nFor each tool call, return a json object with function name and arguments "
    'within <tool_call></tool_call> XML tags:\n<tool_call>\n{"name": <function-name>, '
    '"arguments": <args-json-object>}\n</tool_call>. If a tool does not exist in the provided '
    "list of tools, notify the user that you do not have the ability to fulfill the request."
)
_MARKER = re.compile(r"(<\|\w+\|>|</?(?:tools|tool_call|tool_response)>)")
_WRITTEN_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|(?=<tool_call>)|\Z)", re.DOTALL)
_CALL_START = re.compile(r'\{\s*"name"\s*:\s*"([^"\\]+)"\s*,\s*"arguments"\s*:')


class _Prompt:
    """Markers and plain text in turn, as `Ask.pieces` holds them."""

    def __init__(self) -> None:
        self.pieces: list[str] = []

    def add_template(self, words: str) -> None:
        """Add the template's own words. Only here is a marker read as a marker."""
        text, *rest = _MARKER.split(words)
        if text:
            self.add_text(text)
        self.pieces += rest

    def add_text(self, text: str) -> None:
        self.pieces[-1] += text


def _add_system(prompt: _Prompt, text: str | None, tools: Sequence[str]) -> None:
    prompt.add_template(f"{START}system{ROLE_END}")
    if tools:
        prompt.add_text("" if text is None else f"{text}\n\n")
        prompt.add_template(_BEFORE_TOOLS)
        prompt.add_text("".join(f"\n{tool}" for tool in tools))
        prompt.add_template(_AFTER_TOOLS)
    else:
        prompt.add_text(text or DEFAULT_SYSTEM)
    prompt.add_template(f"{END}\n")


def _add_message(prompt: _Prompt, message: Message) -> None:
    prompt.add_template(f"{START}{message.role}{ROLE_END}")
    prompt.add_text(message.text)
    for number, call in enumerate(message.calls):
        prompt.add_template("\n<tool_call>" if number or message.text else "<tool_call>")
        prompt.add_text(f'\n{{"name": "{call.name}", "arguments": {call.arguments}}}\n')
        prompt.add_template("</tool_call>")
    prompt.add_template(f"{END}\n")


def _add_results(prompt: _Prompt, results: Iterator[Message]) -> None:
    prompt.add_template(f"{START}user{ROLE_END}")
    for result in results:
        prompt.add_template("\n<tool_response>")
        prompt.add_text(f"\n{result.text}\n")
        prompt.add_template("</tool_response>")
    prompt.add_template(f"{END}\n")


def tool_ask(messages: Sequence[Any], tools: Sequence[Any] | None = None) -> Ask:
    """The prompt for the assistant's next message. What a vendor would refuse is a ValueError."""
    history, prompt = read_messages(messages), _Prompt()
    system = history.pop(0).text if history[0].role == "system" else None
    _add_system(prompt, system, read_tools(tools))
    for role, run in groupby(history, lambda message: message.role):
        if role == "tool":
            _add_results(prompt, run)
        else:
            for message in run:
                _add_message(prompt, message)
    prompt.add_template(f"{START}assistant{ROLE_END}")
    return Ask(tuple(prompt.pieces), end=END, most_read=MOST_READ, most_written=MOST_WRITTEN)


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
    calls: list[Call] = []

    def take_call(found: re.Match[str]) -> str:
        if not (call := _name_and_arguments(found[1].strip())):
            return found[0]
        calls.append(Call(f"call_{ask.key[:8]}{len(calls)}", *call))
        return ""

    content = _WRITTEN_CALL.sub(take_call, text)
    if not calls:
        return {"role": "assistant", "content": text}
    tool_calls = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id_, name, arguments in calls
    ]
    return {"role": "assistant", "content": content.strip() or None, "tool_calls": tool_calls}
