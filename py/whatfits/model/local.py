"""The way in for a program that wants a real model's answers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

from whatfits.lab.answers.asking import Ask, plain_ask
from whatfits.lab.answers.chatting import reply_of, tool_ask
from whatfits.model.catalogue import DEFAULT
from whatfits.model.errors import needing_the_extra
from whatfits.model.fetch import prepare


class ChatFunction(Protocol):
    def __call__(
        self, messages: Sequence[Any], tools: Sequence[Any] | None = None
    ) -> dict[str, Any]: ...


def _load_writer(source: str | Path) -> Callable[[Ask], str]:
    with needing_the_extra():
        from whatfits.model.native import NativeModel
    model, lock = NativeModel(prepare(source)), Lock()

    def write(ask: Ask) -> str:
        with lock:  # The model has one cache, so threads must take turns.
            return model.answer(ask).text or ""

    return write


def load_model(source: str | Path = DEFAULT.name) -> Callable[[str], str]:
    """A function from a prompt to a short answer. `source` is a model's name, or a folder."""
    write = _load_writer(source)
    return lambda prompt: write(plain_ask(prompt))


def load_chat(source: str | Path = DEFAULT.name) -> ChatFunction:
    """A function from OpenAI's messages and tools to the assistant's next message, as a dict.

    It raises ValueError for a request that a vendor would refuse, and ModelError for a prompt of
    over 4,096 tokens. A reply stops at 256. SmolLM2 can chat, but refuses tools.
    """
    write = _load_writer(source)

    def chat(messages: Sequence[Any], tools: Sequence[Any] | None = None) -> dict[str, Any]:
        ask = tool_ask(messages, tools)
        return reply_of(ask, write(ask))

    return chat
