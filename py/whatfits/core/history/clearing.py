"""Shorten a history without summarising it: clear old tool results, or drop the oldest messages."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.history.messages import (
    Compaction,
    Message,
    MessageId,
    check_room,
    check_thresholds,
    kept_for_the_user,
    listed,
    lost_user_ids,
    share_of,
    sizes_of,
)
from whatfits.validation import Positive, Share, check_count, checked


def _with_pointer(message: Message) -> Message:
    """A failure stays, so that it is not tried again. So does a result shorter than its pointer."""
    pointer = f"[cleared; fetch {message.id!r} to read it]"
    is_spared = message.failed or message.cleared or len(message.text) <= len(pointer)
    if is_spared or not message.is_result:
        return message
    return replace(message, text=pointer, cleared=True)


def _compaction(before: Iterable[Message], after: Iterable[Message]) -> Compaction:
    pairs = list(zip(before, after, strict=True))
    cleared: dict[MessageId, str] = {old.id: old.text for old, new in pairs if new is not old}
    return Compaction(tuple(new for _, new in pairs), cleared=cleared)


def clear_tool_results(messages: Iterable[Message], keep_last: int = 2) -> Compaction:
    """Swap each result before the last `keep_last` messages for a pointer. `.cleared` has them."""
    check_count("keep_last", keep_last)
    history = listed(messages)
    end = max(0, len(history) - keep_last)
    return _compaction(history, [*map(_with_pointer, history[:end]), *history[end:]])


@dataclass(frozen=True)
@checked
class DropOldest:
    """Past `trigger`, drop the oldest messages down to `target`. The latest always stays.

    The user's go like any others. With both at 1 the cut slides on every turn. With a gap it
    moves seldom, which a cache prefers.
    """

    trigger: Share = 1
    target: Share = 1

    def __post_init__(self) -> None:
        check_thresholds(self.trigger, self.target)

    def __call__(
        self,
        messages: Iterable[Message],
        budget: int,
        *,
        taken: int = 0,
        counter: Counter = count_by_script,
    ) -> Compaction:
        check_room(budget, taken)
        history = listed(messages)
        sizes = sizes_of(history, counter)
        total, first = taken + sum(sizes), 0
        if total > share_of(self.trigger, budget):
            while total > share_of(self.target, budget) and first < len(history) - 1:
                total, first = total - sizes[first], first + 1
        return Compaction(history[first:], lost_user_ids=lost_user_ids(history[:first], ()))


@dataclass(frozen=True)
@checked
class ClearResults:
    """Past `trigger`, clear tool results, oldest first, down to `target`. The latest stays.

    Pointers add up too, so only the newest `pointers` stay. If what cannot be cleared is still
    past the trigger, the oldest messages are dropped for good, and failures after the others.
    The user's messages stay, unless they alone are over the budget.
    """

    trigger: Share = 0.75
    target: Share = 0.375
    pointers: Positive = 40

    def __post_init__(self) -> None:
        check_thresholds(self.trigger, self.target)

    def __call__(
        self,
        messages: Iterable[Message],
        budget: int,
        *,
        taken: int = 0,
        counter: Counter = count_by_script,
    ) -> Compaction:
        check_room(budget, taken)
        history = listed(messages)
        sizes = sizes_of(history, counter)
        total = taken + sum(sizes)
        if total <= share_of(self.trigger, budget) or not history:
            return Compaction(history)

        shorter = list(history)
        for n, message in enumerate(history[:-1]):
            if total <= share_of(self.target, budget):
                break
            pointer = _with_pointer(message)
            if (saved := sizes[n] - counter(pointer.content)) >= 0:
                shorter[n], total = pointer, total - saved
        result = _compaction(history, shorter)
        surplus = set([each.id for each in shorter if each.cleared][: -self.pointers])
        shorter = [each for each in shorter if each.id not in surplus]
        messages = self._last_resort(shorter, budget, taken, counter)
        return replace(result, messages=messages, lost_user_ids=lost_user_ids(history, messages))

    def _last_resort(
        self, history: list[Message], budget: int, taken: int, counter: Counter
    ) -> tuple[Message, ...]:
        total = taken + sum(sizes_of(history, counter))
        staying = kept_for_the_user(history, budget, taken, self.trigger, counter)
        older = [each for each in history[:-1] if each.id not in staying]
        failures = [each for each in older if each.failed and not each.is_from_user]
        said = [each for each in older if each.is_from_user]
        others = [each for each in older if not each.failed and not each.is_from_user]
        dropped = set()
        for group in (others, failures, said):
            if total <= share_of(self.trigger, budget):
                break
            for message in group:
                if total > share_of(self.target, budget):
                    total -= counter(message.content)
                    dropped.add(message.id)
        return tuple(each for each in history if each.id not in dropped)
