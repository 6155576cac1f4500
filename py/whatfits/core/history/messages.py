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

    @property
    def is_from_user(self) -> bool:
        """A tool's output is still a tool's when it comes in the user's role."""
        return self.role == "user" and not self.tool and not self.source_message_ids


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
    lost_user_ids: tuple[MessageId, ...] = ()
    """The user's messages that were dropped or summarised."""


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


def kept_for_the_user(
    history: Sequence[Message], budget: int, taken: int, trigger: float, counter: Counter
) -> set[MessageId]:
    """The user's messages before the latest message, and the reply that their last one answers.

    Nobody can fetch these again, so they go only if they are over the budget by themselves. Then
    the first is served first, since it is usually the task, and after it the newest.
    """
    *older, latest = history
    said = [each for each in older if each.is_from_user]
    wanted = [*said[:1], *reversed(said[1:])]
    last_said = max((n for n, each in enumerate(history) if each.is_from_user), default=0)
    replies = [m for m in history[:last_said] if m.role == "assistant" and not m.is_result]
    # One huge result must not cost the user's words for good, so it counts only up to a share.
    room = budget - taken - min(counter(latest.content), budget - share_of(trigger, budget))
    kept = set()
    for message in wanted + replies[-1:]:
        if (size := counter(message.content)) <= room:
            room -= size
            kept.add(message.id)
    return kept


def lost_user_ids(before: Iterable[Message], after: Iterable[Message]) -> tuple[MessageId, ...]:
    kept = {each.id for each in after}
    return tuple(each.id for each in before if each.is_from_user and each.id not in kept)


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
