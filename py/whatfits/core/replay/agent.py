"""One agent's window. Each call's candidates go through the real packer."""

from collections.abc import Sequence
from dataclasses import replace

from whatfits.core.agents.cache import first_difference
from whatfits.core.builder import ContextBuilder
from whatfits.core.items import ContextItem, ContextOverflowError, Decision
from whatfits.core.replay.layout import Layout, Removal
from whatfits.core.replay.losses import Ledger
from whatfits.core.replay.memory import History
from whatfits.core.replay.policy import BuildContext, Policy
from whatfits.core.replay.results import Call
from whatfits.core.rules.access import WithoutTools
from whatfits.core.text.facts import items_with_fact
from whatfits.validation import check_type

Packed = tuple[Sequence[ContextItem], Sequence[ContextItem], Sequence[Decision]]
"""The window, the candidates, and a decision about each of those."""
HELD_PRIORITY = 45
"""Below every whole message, since a document can be fetched again."""


class Agent:
    def __init__(
        self,
        name: str,
        layout: Layout,
        policy: Policy,
        ledger: Ledger,
        left_out: Sequence[Removal] = (),
    ) -> None:
        self.name = name
        self.history = History(policy)
        self.window: Sequence[ContextItem] = ()
        self._layout, self._policy, self._ledger, self._left_out = layout, policy, ledger, left_out
        self._calls = 0
        self._missing: dict[str, str] = {}
        self._fetched: Sequence[ContextItem] = ()

    def prepare(
        self, step: int, now: float, disabled: tuple[str, ...], fetched: Sequence[ContextItem]
    ) -> Call:
        """The next call, not yet billed. It is over the budget if the required items are."""
        policy = self._policy
        fetched = [*self._still_held(fetched), *fetched]
        removed = disabled if policy.disabled_tools == "remove" else ()
        before = self._layout.before_history(now, self._calls, removed)
        after = [*fetched, *self._layout.after_history(now)]
        taken = sum(policy.counter(i.content) for i in before + after if i.tool not in removed)
        removed_earlier = self.history.removed
        gone, events = self.history.shorten(taken, (item.key for item in before + after))
        candidates = [*before, *self.history.items(), *after]

        window, offered, decisions = (
            self._pack_with(policy.build_context, candidates, disabled)
            if policy.build_context
            else self._pack(candidates, removed)
        )
        self._record_losses(step, gone, list(zip(offered, decisions, strict=True)), window)
        removals, keys = [*self._left_out], {item.key for item in offered}
        for item, cause in gone:
            # Its replacement may have the same key, and a key has only one decision.
            old = replace(item, key=f"{item.key} (was)") if item.key in keys else item
            removals.append((old, Decision(old.key, "dropped", policy.counter(old.content), cause)))

        same = first_difference(*([i.content for i in each] for each in (self.window, window)))
        broke_at = same if same < min(len(self.window), len(window)) else None
        self.window, self._fetched, self._calls = window, fetched, self._calls + 1
        return Call(
            step,
            self.name,
            now,
            tuple(window),
            (*offered, *(item for item, _ in removals)),
            (*decisions, *(decision for _, decision in removals)),
            sum(decision.cost for decision in decisions if decision.status != "dropped"),
            events=tuple(events),
            broke_at=broke_at,
            observation=self.history.messages[-1].text,
            disabled=disabled,
            removed_earlier=removed_earlier,
        )

    def in_view(self) -> Sequence[ContextItem]:
        """Its last window or, before its first call, what that call would open with."""
        return self.window or [i for i in self._layout.before_history(0, 0, ()) if i.required]

    def recallable(self, facts: Sequence[str]) -> list[ContextItem]:
        """The cleared results that state these facts, and whose pointers are in the window."""
        in_view = {item.key for item in self.window}
        results = [item for item in self.history.cleared.values() if item.key in in_view]
        wanted = {item.key: item for fact in facts for item in items_with_fact(fact, results)[-1:]}
        return [replace(item, key=f"{key} (fetched)", priority=80) for key, item in wanted.items()]

    def _still_held(self, fetched: Sequence[ContextItem]) -> list[ContextItem]:
        """What earlier steps fetched. Like the history, it is required unless a policy cuts."""
        if not self._policy.keep_fetched:
            return []
        again, required = {item.key for item in fetched}, self._policy.history is None
        earlier = (item for item in self._fetched if item.key not in again)
        return [replace(item, required=required, priority=HELD_PRIORITY) for item in earlier]

    def _pack(self, candidates: list[ContextItem], removed: tuple[str, ...]) -> Packed:
        rules = [WithoutTools(removed)] if removed else []
        builder = ContextBuilder(self._policy.counter, count_wrappers=False, rules=rules)
        try:
            selection = builder.build(candidates, self._policy.budget)
        except ContextOverflowError as error:
            return [item for item in candidates if item.required], candidates, error.decisions
        return selection.prompt_items, candidates, selection.decisions

    def _pack_with(
        self, build: BuildContext, candidates: list[ContextItem], disabled: tuple[str, ...]
    ) -> Packed:
        count = self._policy.counter
        window = build(list(candidates), disabled, self._policy.budget.usable_input_tokens)
        check_type("what build_context returns", window, list, tuple)
        sent: dict[str, ContextItem] = {}
        for item in window:
            check_type("each item that build_context returns", item, ContextItem)
            if item.key in sent:
                raise ValueError(f"build_context returned the key {item.key!r} twice")
            sent[item.key] = item

        def decide(item: ContextItem) -> Decision:
            cost = count(item.content)
            if item.key not in sent:
                return Decision(item.key, "dropped", cost, "left_out")
            if (text := sent[item.key].content) != item.content:
                return Decision(item.key, "kept", count(text), "shortened", detail=str(cost))
            return Decision(item.key, "kept", cost, "chosen")

        known = {item.key for item in candidates}
        offered = [*candidates, *(item for item in window if item.key not in known)]
        return window, offered, [decide(item) for item in offered]

    def _record_losses(
        self,
        step: int,
        gone: Sequence[tuple[ContextItem, str]],
        decided: Sequence[Removal],
        window: Sequence[ContextItem],
    ) -> None:
        """In the order of events: a fact that a summary kept is lost by what drops the summary."""
        record = self._ledger.record
        shown = {item.key: item for item in self.window}
        record([shown[item.key] for item in self._fetched if item.key in shown], step, "put_back")

        def record_exit(item: ContextItem, cause: str) -> None:
            was_cut = item.key in self._missing  # Then only a part was in view, if any.
            record([item], step, cause, was_out=was_cut)
            if was_cut and item.key in shown:
                record([shown[item.key]], step, cause)

        for item, cause in gone:
            record_exit(item, cause)
        sent = {item.key: item.content for item in window}
        missing = [(i, d) for i, d in decided if d.status == "dropped" or d.cause == "shortened"]
        for item, decision in missing:
            before = shown[item.key].content if item.key in shown else None
            if self._missing.get(item.key) != item.content or sent.get(item.key) != before:
                # Without its pointer, a cleared result is out of reach.
                record_exit(self.history.cleared.get(item.key, item), decision.cause)
        self._missing = {item.key: item.content for item, _ in missing}
