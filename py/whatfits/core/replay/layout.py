"""The parts of a prompt around the history, in the order that a cache prefers."""

from collections.abc import Sequence
from dataclasses import replace

from whatfits.core.agents.tools import Tool
from whatfits.core.builder import ContextBuilder
from whatfits.core.items import ContextItem, Decision
from whatfits.core.replay.policy import Policy
from whatfits.core.replay.script import Document
from whatfits.core.rules.order import in_order
from whatfits.core.rules.pruning import DropSuperseded
from whatfits.core.rules.ranking import TopK
from whatfits.core.rules.verdicts import Rule
from whatfits.core.text.position import restate_goal

Removal = tuple[ContextItem, Decision]


def document_item(document: Document, *, required: bool = False) -> ContextItem:
    older = document.supersedes and f"doc:{document.supersedes}"
    key = f"doc:{document.key}"
    return ContextItem(key, document.text, "evidence", 60, required, "retrieval", supersedes=older)


def preloaded(
    documents: Sequence[Document], goal: str, policy: Policy
) -> tuple[list[ContextItem], list[Removal]]:
    """The documents that every call is offered, and those that the policy's rules remove."""
    rules: list[Rule] = [DropSuperseded()] if policy.drop_superseded else []
    rules += [] if policy.top_k is None else [TopK(goal, policy.top_k)]
    sends_everything = not rules and policy.history is None
    items = [document_item(each, required=sends_everything) for each in documents]
    builder = ContextBuilder(policy.counter, count_wrappers=False, rules=in_order(rules))
    screened = builder.screen(items, policy.budget)
    gone = screened.dropped
    return screened.items, [(item, gone[item.key]) for item in items if item.key in gone]


def _clock(seconds: float) -> ContextItem:
    minutes, rest = divmod(int(seconds), 60)
    text = f"Time: {minutes // 60:02}:{minutes % 60:02}:{rest:02}"
    return ContextItem("clock", text, "state", 100, True)


class Layout:
    def __init__(
        self,
        spec: str,
        goal: str,
        tools: Sequence[Tool],
        references: Sequence[ContextItem],
        policy: Policy,
    ) -> None:
        self._policy = policy
        self._spec = ContextItem("spec", spec, "instructions", 100, True)
        self._tools = [tool.items(required=True) for tool in sorted(tools, key=lambda t: t.name)]
        request = ContextItem("goal", goal, "request", 100, True, "user")
        self._task = [*references, request]
        self._reminder = [restate_goal(request)] if policy.restate_goal else []

    def before_history(self, now: float, call: int, disabled: Sequence[str]) -> list[ContextItem]:
        policy = self._policy
        # A varying order stands for tools that come out of a set, or from servers in a race.
        turn = call % (len(self._tools) or 1) if policy.tool_order == "varying" else 0
        tools = [item for items in self._tools[turn:] + self._tools[:turn] for item in items]
        tools = [replace(i, required=False) if i.tool in disabled else i for i in tools]
        system = [_clock(now), self._spec] if policy.timestamp == "top" else [self._spec]
        tools_first = policy.cache and policy.cache.tools_first
        return [*(tools + system if tools_first else system + tools), *self._task]

    def after_history(self, now: float) -> list[ContextItem]:
        return [_clock(now), *self._reminder] if self._policy.timestamp == "end" else self._reminder
