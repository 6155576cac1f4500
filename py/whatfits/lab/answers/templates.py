"""The chat templates: how each family of models wants its messages written out.

Each gives the prompt that the model's own Jinja template renders, as markers and plain text in
turn. Since they are kept apart, no message, description or result can end a turn or fake a call.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

_START, _ROLE_END, _END = "<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>"
_GRANITE_SYSTEM = (
    "You are a helpful assistant. Please ensure responses are professional, accurate, and safe."
)
_SMOLLM2_SYSTEM = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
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


class ChatCall(NamedTuple):
    id: str
    name: str
    arguments: str


class ChatMessage(NamedTuple):
    role: str
    text: str
    calls: tuple[ChatCall, ...] = ()
    call_id: str = ""
    """In a tool's result, the id of the call that it answers."""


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
    prompt.add_template(f"{_START}system{_ROLE_END}")
    if tools:
        prompt.add_text("" if text is None else f"{text}\n\n")
        prompt.add_template(_BEFORE_TOOLS)
        prompt.add_text("".join(f"\n{tool}" for tool in tools))
        prompt.add_template(_AFTER_TOOLS)
    else:
        prompt.add_text(text or _GRANITE_SYSTEM)
    prompt.add_template(f"{_END}\n")


def _add_message(prompt: _Prompt, message: ChatMessage) -> None:
    prompt.add_template(f"{_START}{message.role}{_ROLE_END}")
    prompt.add_text(message.text)
    for number, call in enumerate(message.calls):
        prompt.add_template("\n<tool_call>" if number or message.text else "<tool_call>")
        prompt.add_text(f'\n{{"name": "{call.name}", "arguments": {call.arguments}}}\n')
        prompt.add_template("</tool_call>")
    prompt.add_template(f"{_END}\n")


def _add_results(prompt: _Prompt, results: Iterator[ChatMessage]) -> None:
    prompt.add_template(f"{_START}user{_ROLE_END}")
    for result in results:
        prompt.add_template("\n<tool_response>")
        prompt.add_text(f"\n{result.text}\n")
        prompt.add_template("</tool_response>")
    prompt.add_template(f"{_END}\n")


def _granite(messages: Sequence[ChatMessage], tools: Sequence[str], opening: str) -> list[str]:
    history, prompt = list(messages), _Prompt()
    has_system = history and history[0].role == "system"
    _add_system(prompt, history.pop(0).text if has_system else None, tools)
    for role, run in groupby(history, lambda message: message.role):
        if role == "tool":
            _add_results(prompt, run)
        else:
            for message in run:
                _add_message(prompt, message)
    prompt.add_template(f"{_START}assistant{_ROLE_END}")
    prompt.add_text(opening)
    return prompt.pieces


def _smollm2(messages: Sequence[ChatMessage], tools: Sequence[str], opening: str) -> list[str]:
    if tools or any(message.calls for message in messages):
        raise ValueError("SmolLM2's chat template has no place for tools. Use granite-4.0-350m")
    if not messages or messages[0].role != "system":
        messages = [ChatMessage("system", _SMOLLM2_SYSTEM), *messages]
    pieces = []
    for message in messages:
        pieces += ["<|im_start|>", f"{message.role}\n{message.text}", "<|im_end|>", "\n"]
    return [*pieces, "<|im_start|>", f"assistant\n{opening}"]


class Template(NamedTuple):
    render: Callable[[Sequence[ChatMessage], Sequence[str], str], list[str]]
    """Takes the messages, each tool as JSON text, and the first words of the answer."""
    end: str
    """The marker with which the model ends its answer."""


TEMPLATES = {"granite": Template(_granite, _END), "smollm2": Template(_smollm2, "<|im_end|>")}
"""By the names that a model's listing uses."""
DEFAULT_TEMPLATE = "granite"
