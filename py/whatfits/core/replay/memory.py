"""An agent's history, as candidates for the packer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from whatfits.core.history.messages import Compaction, Message, MessageId, listed, unused
from whatfits.core.items import ContextItem
from whatfits.core.replay.policy import Policy
from whatfits.validation import check_type

SUMMARY_PRIORITY = 40
"""Below every message that is still whole: a summary has no right to a place."""


class History:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._items: dict[MessageId, ContextItem] = {}
        self._observed: set[MessageId] = set()
        self.messages: tuple[Message, ...] = ()
        self.cleared: dict[MessageId, ContextItem] = {}
        """The whole results behind the pointers that are in `messages`."""

    def observe(self, message: Message) -> None:
        self.messages += (message,)
        self._items[message.id] = self._item(message, str(message.id))
        self._observed.add(message.id)

    @property
    def removed(self) -> int:
        return len(self._observed) - sum(each.id in self._observed for each in self.messages)

    def items(self) -> list[ContextItem]:
        """Oldest first. The latest is the observation, which no call can do without."""
        *older, latest = (self._items[message.id] for message in self.messages)
        return [*older, replace(latest, kind="observation", required=True)]

    def shorten(
        self, taken: int, other_keys: Iterable[str]
    ) -> tuple[list[tuple[ContextItem, str]], list[str]]:
        """Apply the policy. Returns what left, each with its cause, and what happened."""
        policy = self._policy
        if policy.history is None:
            return [], []
        usable = policy.budget.usable_input_tokens
        result = policy.history(self.messages, usable, taken=taken, counter=policy.counter)
        check_type("what the history policy returns", result, Compaction)
        if (messages := tuple(result.messages)) == self.messages:
            return [], ["summary_failed"] if result.error else []
        if not listed(messages) or messages[-1].id != self.messages[-1].id:
            raise ValueError("the history policy must keep the latest message, and keep it last")
        gone = list(self._changes(result))
        cleared = {id: self._items[id] for id in result.cleared if id in self._items}
        self._items = self._items_for(messages, other_keys)
        self.cleared = {id: i for id, i in (cleared | self.cleared).items() if id in self._items}
        self.messages = messages
        return gone, list(dict.fromkeys(cause for _, cause in gone if cause != "summary_full"))

    def _changes(self, result: Compaction) -> Iterator[tuple[ContextItem, str]]:
        after = {message.id: message for message in result.messages}
        sources = set[MessageId]().union(*(each.source_message_ids for each in result.messages))
        for message in self.messages:
            if after.get(message.id) == message:
                continue
            first = (message.source_message_ids or (message.id,))[0]
            is_covered = first in sources if sources else bool(result.summary)
            if message.id in result.cleared and message.id in after:
                cause = "cleared"
            elif is_covered or message.id in after:
                cause = "summary_full" if message.source_message_ids else "summarised"
            else:
                cause = "oldest"
            # Dropping a pointer is what loses the result behind it for good.
            yield self.cleared.get(message.id, self._items[message.id]), cause

    def _items_for(
        self, messages: tuple[Message, ...], other_keys: Iterable[str]
    ) -> dict[MessageId, ContextItem]:
        """A policy may name its own messages anything, even "spec", or write two summaries."""
        before = {message.id: message for message in self.messages}
        in_use = {*other_keys, *(self._items[m.id].key for m in messages if m.id in before)}
        items = {}
        for message in messages:
            if old := self._items.get(message.id):
                is_same = before[message.id] is message
                items[message.id] = old if is_same else self._item(message, old.key)
            else:
                name = "summary" if message.source_message_ids else str(message.id)
                in_use.add(key := unused(name, in_use))
                items[message.id] = self._item(message, key)
        return items

    def _item(self, message: Message, key: str) -> ContextItem:
        if message.source_message_ids:
            return ContextItem(key, message.text, "history", SUMMARY_PRIORITY, False, "summary")
        speaker = {"assistant": "model"}.get(message.role, message.role)
        return ContextItem(
            key,
            message.content,
            "history",
            50 + message.step / (1 + message.step),  # The newer, the higher.
            self._policy.history is None,
            "cleared" if message.cleared else speaker,
            created_at=message.step,
        )
