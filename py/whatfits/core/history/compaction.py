"""Replace the middle of a history by a summary: primers, summary, recents."""

from collections.abc import Container, Coroutine, Iterable, Sequence
from dataclasses import dataclass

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
    numbered,
    share_of,
    sizes_of,
    unused,
)
from whatfits.core.history.summaries import Summariser, summarise_steps, trim_summary
from whatfits.validation import (
    NOT_ASYNC,
    Count,
    Positive,
    Share,
    check_count,
    check_function,
    checked,
)


def compact_history(
    messages: Iterable[Message],
    keep_last: int = 2,
    *,
    keep_first: int = 0,
    summarise: Summariser = summarise_steps,
) -> Compaction:
    """Summarise all but the first and the last messages. If `summarise` fails, nothing changes."""
    check_count("keep_last", keep_last)
    check_count("keep_first", keep_first)
    check_function("summarise", summarise)
    history = listed(messages)
    end = max(keep_first, len(history) - keep_last)
    return _summarised(history, {each.id for each in history[keep_first:end]}, summarise)


def _summarised(
    history: tuple[Message, ...], leaving: Container[MessageId], summarise: Summariser
) -> Compaction:
    """The summary takes the place of the last message that leaves."""
    places = [n for n, each in enumerate(history) if each.id in leaving]
    if not places:
        return Compaction(history)
    middle = tuple(each for each in numbered(history[: places[-1] + 1]) if each.id in leaving)
    try:
        summary = summarise(middle)
    except Exception as error:  # A real model can time out. That must not cost the history.
        return Compaction(history, error=error)
    if isinstance(summary, Coroutine):
        summary.close()
        raise TypeError(f"summarise {NOT_ASYNC}")
    if not isinstance(summary, str) or not summary.strip():
        return Compaction(history, error=ValueError(f"the summariser gave no text: {summary!r}"))

    sources = tuple(id for each in middle for id in each.source_message_ids or [each.id])
    before = [each for each in history[: places[-1]] if each.id not in leaving]
    after = history[places[-1] + 1 :]
    name = unused(f"summary:{sources[0]}", {each.id for each in (*before, *after)})
    messages = (*before, Message(name, "summary", summary, source_message_ids=sources), *after)
    return Compaction(messages, summary, sources, lost_user_ids=lost_user_ids(middle, ()))


@dataclass(frozen=True)
@checked
class Compactor:
    """Does nothing until the prompt passes `trigger`, and then aims for `target`.

    Both are shares of the budget. The first `primers` messages stay word for word. So do the last
    `recents`, or as many as the target has room for, and always the latest. The summary is held
    to `summary_share` of the budget, since otherwise it would grow without end.
    """

    trigger: Share = 0.75
    target: Share = 0.375
    primers: Count = 3
    recents: Positive = 20
    summarise: Summariser = summarise_steps
    summary_share: Share = 0.1
    keep_user_messages: bool = True
    """The user's messages stay word for word, unless they alone are over the budget."""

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
        if taken + sum(sizes) <= share_of(self.trigger, budget):
            return Compaction(history)

        # An earlier summary is no primer. As one it would stay for ever, beside the new summary.
        opening = history[: self.primers]
        primers = next((n for n, m in enumerate(opening) if m.source_message_ids), len(opening))
        limit = share_of(self.summary_share, budget)
        taken += sum(sizes[:primers])
        rest = history[primers:]
        if len(rest) < 2:
            return Compaction(history)
        staying: set[MessageId] = set()
        if self.keep_user_messages:
            staying = kept_for_the_user(rest, budget, taken + limit, self.trigger, counter)
        others = [each for each in rest if each.id not in staying]
        other_sizes = sizes_of(others, counter)
        taken += sum(sizes[primers:]) - sum(other_sizes)
        room = share_of(self.target - self.summary_share, budget) - taken
        recents = self._recents_within(room, other_sizes)
        leaving, replaced = others[:-recents], sum(other_sizes[:-recents])
        if replaced <= limit and all(each.source_message_ids for each in leaving):
            return Compaction(history)  # There is nothing new to summarise.

        def summarise(middle: Sequence[Message]) -> str:
            summary = self.summarise(middle)
            if isinstance(summary, str) and summary.strip():
                summary = trim_summary(summary, limit, counter)
                if not summary:
                    raise ValueError(f"summary_share leaves {limit} tokens, too few for a summary")
            return summary

        result = _summarised(history, {each.id for each in leaving}, summarise)
        # The summary of a few short messages can be longer than they are.
        is_longer = result.summary and counter(result.summary) > replaced
        return Compaction(history) if is_longer else result

    def _recents_within(self, room: int, sizes: Sequence[int]) -> int:
        count = 0
        for size in reversed(sizes[-self.recents :]):
            if (room := room - size) < 0:
                break
            count += 1
        return max(1, count)
