"""A run's history, and what any way of shortening it hands back."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Protocol

from whatfits.core.counters import Counter
from whatfits.validation import Count, check_count, checked, distinct

MessageId = str | int


@dataclass(frozen=True, slots=True)
@checked
class Message:
    """One entry in a history. A tool's call and its result are one message, so they never part."""

    id: MessageId
    role: str
    text: str
    _: KW_ONLY
    step: Count = 0
    """Its number in the run. 0: go by its place in the list."""
    tool: str = ""
    args: str = ""
    failed: bool = False
    cleared: bool = False
    """Its text is only a pointer to the result, which is stored elsewhere."""
    source_message_ids: tuple[MessageId, ...] = ()
    """In a summary: the messages that it stands for."""

    @property
    def content(self) -> str:
        """What a model is shown of it."""
        return f"{self.tool}({self.args})\n{self.text}" if self.tool else self.text

    @property
    def is_result(self) -> bool:
        return bool(self.tool) or self.role == "tool"


@dataclass(frozen=True)
class Compaction:
    messages: tuple[Message, ...]
    """The history to go on with."""
    summary: str = ""
    source_message_ids: tuple[MessageId, ...] = ()
    """The original messages that `summary` stands for. They, not it, are the source of truth."""
    cleared: Mapping[MessageId, str] = field(default_factory=dict)
    """The results that were replaced by pointers. Store them, or the pointers lead nowhere."""
    error: Exception | None = None
    """Why the summariser failed. The history is then as it was."""


class HistoryPolicy(Protocol):
    """Holds a history to a `budget`, of which the rest of the prompt has `taken` some."""

    def __call__(
        self, messages: Iterable[Message], budget: int, *, taken: int, counter: Counter
    ) -> Compaction: ...


def listed(messages: Iterable[Message]) -> tuple[Message, ...]:
    """Two messages with one id are refused: a summary or a pointer could not say which it meant."""
    return tuple(distinct(messages, Message, "id", "message id"))


def numbered(messages: Iterable[Message]) -> Iterator[Message]:
    """Each with a `step`. A summary takes up the places of all the messages that it stands for."""
    place = 0
    for message in messages:
        place += len(message.source_message_ids) or 1
        yield message if message.step else replace(message, step=place)


def unused(name: str, in_use: Container[MessageId]) -> str:
    while name in in_use:
        name += "+"
    return name


def sizes_of(messages: Sequence[Message], counter: Counter) -> list[int]:
    return [counter(message.content) for message in messages]


def share_of(share: float, budget: int) -> int:
    """In whole tokens. Rounded first, because 0.29 * 100 is 28.999999999999996."""
    return int(round(share * budget, 6) // 1)


def check_room(budget: int, taken: int) -> None:
    check_count("budget", budget, least=1)
    check_count("taken", taken)


def check_thresholds(trigger: float, target: float) -> None:
    if target > trigger:
        raise ValueError(
            f"the target ({target}) is above the trigger ({trigger}), so nothing would shrink"
        )
