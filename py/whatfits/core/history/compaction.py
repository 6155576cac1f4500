"""Replace the middle of a history by a summary: primers, summary, recents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from whatfits.core.counters import Counter, count_chars
from whatfits.core.history.messages import (
    Compaction,
    Message,
    MessageId,
    check_room,
    check_thresholds,
    listed,
    numbered,
    share_of,
    sizes_of,
    unused,
)
from whatfits.core.history.summaries import Summariser, summarise_steps, trim_summary
from whatfits.validation import (
    Count,
    Positive,
    Share,
    check_count,
    check_function,
    check_type,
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
    if not (middle := tuple(numbered(history[:end]))[keep_first:]):
        return Compaction(history)
    try:
        summary = summarise(middle)
        check_type("a summary", summary, str)
        if not summary.strip():
            raise ValueError("the summariser returned no text")
    except Exception as error:  # A real model can time out. That must not cost the history.
        return Compaction(history, error=error)
    ids: list[MessageId] = []
    for each in middle:
        ids += each.source_message_ids or [each.id]
    first, last, sources = history[:keep_first], history[end:], tuple(ids)
    name = unused(f"summary:{sources[0]}", {each.id for each in first + last})
    message = Message(name, "summary", summary, source_message_ids=sources)
    return Compaction((*first, message, *last), summary, sources)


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

    def __post_init__(self) -> None:
        check_thresholds(self.trigger, self.target)

    def __call__(
        self,
        messages: Iterable[Message],
        budget: int,
        *,
        taken: int = 0,
        counter: Counter = count_chars,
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
        room = share_of(self.target - self.summary_share, budget) - taken - sum(sizes[:primers])
        recents = self._recents_within(room, sizes[primers:])
        replaced = sum(sizes[primers:-recents])
        if replaced <= limit and all(m.source_message_ids for m in history[primers:-recents]):
            return Compaction(history)  # There is nothing new to summarise.

        def summarise(middle: Sequence[Message]) -> str:
            check_type("a summary", summary := self.summarise(middle), str)
            if not (trimmed := trim_summary(summary, limit, counter)) and summary.strip():
                raise ValueError(f"summary_share leaves {limit} tokens, too few for a summary")
            return trimmed

        result = compact_history(history, recents, keep_first=primers, summarise=summarise)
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
