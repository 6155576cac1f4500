"""What a model is given, and what it gives back."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha1
from typing import Any

from whatfits.core.items import ContextItem
from whatfits.lab.answers.templates import DEFAULT_TEMPLATE, TEMPLATES, ChatMessage

MOST_WRITTEN = 32
MOST_READ = 2048
"""These limits are for a lesson's question. A chat with tools has its own, in chatting.py."""


@dataclass(frozen=True)
class Ask:
    messages: tuple[ChatMessage, ...]
    tools: tuple[str, ...] = ()
    """Each as JSON text."""
    opening: str = ""
    """The first words of the answer, which we write for the model."""
    choices: tuple[str, ...] = ()
    """Possible continuations of the prompt, whose probabilities are wanted."""
    writes: bool = True
    template: str = DEFAULT_TEMPLATE
    most_read: int = MOST_READ
    most_written: int = MOST_WRITTEN

    def in_template(self, template: str) -> "Ask":
        """The same question, for a model that takes that chat template."""
        return self if template == self.template else replace(self, template=template)

    @cached_property
    def pieces(self) -> tuple[str, ...]:
        """The template's markers alternate with plain text, so text is never read as a marker."""
        return tuple(TEMPLATES[self.template].render(self.messages, self.tools, self.opening))

    @property
    def end(self) -> str:
        """The marker with which the model ends its answer."""
        return TEMPLATES[self.template].end

    @property
    def prompt(self) -> str:
        return "".join(self.pieces)

    @cached_property
    def key(self) -> str:
        """A hash of the exact prompt, under which its answer is recorded."""
        return sha1(json.dumps(self.pieces).encode()).hexdigest()[:20]

    def request(self, id_: str) -> dict[str, Any]:
        """What the page hands to the model's worker, which names `id_` in each reply."""
        return {
            "id": id_,
            "pieces": self.pieces,
            "choices": self.choices,
            "mostRead": self.most_read,
            "mostWritten": self.most_written if self.writes else 0,
            "end": self.end,
        }


@dataclass(frozen=True)
class Answer:
    probabilities: Mapping[str, float] = field(default_factory=dict)
    """For each choice, the probability that the model goes on with all of it."""
    text: str | None = None
    """None where the model was not asked to write."""
    is_cut: bool = False
    """Whether the model had more to write."""
    tokens: int = 0
    """The size of the prompt."""
    reused: int = 0
    """How many of those tokens the model still had in its cache from the prompt before."""
    seconds: float = 0
    """How long the model took to read the prompt."""

    def covers(self, ask: Ask) -> bool:
        is_written = self.text is not None or not ask.writes
        return is_written and all(choice in self.probabilities for choice in ask.choices)


def bare(item: ContextItem) -> str:
    """An item with no wrapper."""
    return f"{item.content}\n"


def continuation(opening: str, answer: str) -> str:
    """An answer as it follows the opening words: after a space, unless they end in a quote."""
    return answer if opening.rstrip(" ")[-1:] in ("", *"\"'`([$#-_=/\n") else f" {answer}"


def chat_ask(
    messages: Iterable[Mapping[str, str]], opening: str = "", answers: Iterable[str] = ()
) -> Ask:
    """`opening` is how we start the model's answer for it."""
    turns = tuple(ChatMessage(message["role"], message["content"]) for message in messages)
    choices = tuple(continuation(opening, answer) for answer in answers)
    # A token starts with its space, so a prompt that ended in one would rule most tokens out.
    return Ask(turns, opening=opening.rstrip(" "), choices=choices)


def plain_ask(prompt: str) -> Ask:
    return chat_ask([{"role": "user", "content": prompt}])
