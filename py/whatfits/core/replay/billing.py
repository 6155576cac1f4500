"""What outlasts a task: the clock, the prompt cache and the session's budget."""

from dataclasses import replace

from whatfits.core.agents.cache import PromptCache
from whatfits.core.agents.spending import Ruling, SpendBudget, spend
from whatfits.core.replay.policy import Policy
from whatfits.core.replay.results import Call


class Meter:
    def __init__(self, policy: Policy) -> None:
        self.now: float = 0
        self._limits = limits = policy.limits
        self._cache = PromptCache(policy.cache, policy.counter) if policy.cache else None
        self._approvals = limits.approvals
        self._session = self.budget("session", limits.session, limits.already_spent)
        self._stored_at: dict[str, float] = {}

    def budget(self, name: str, limit: int | None, used: int = 0) -> list[SpendBudget]:
        return [] if limit is None else [SpendBudget(name, limit, self._limits.mode, used)]

    def charge(self, call: Call, budgets: list[SpendBudget]) -> Call:
        """The call with its ruling and, if it may proceed, its bill."""
        if layers := self._session + budgets:
            ruling = spend(call.tokens, layers, self._approve, judge=self._limits.judge)
            if not ruling.may_proceed:
                return replace(call, ruling=ruling)
            self.now += ruling.delay_ms / 1000
            call = replace(call, ruling=ruling, at=self.now)
        if not self._cache:
            return replace(call, cost=call.tokens)
        use = self._cache.send([item.content for item in call.items], self.now)
        terms, stored_at = self._cache.terms, self._stored_at.pop(call.agent, self.now)
        if terms.cacheable(use.tokens):  # What was never stored cannot expire.
            self._stored_at[call.agent] = self.now
        events = call.events
        if stored_at < self.now and terms.has_expired(self.now - stored_at):
            events += ("expired",)
        return replace(call, cached=use.cached, cost=use.cost, events=events)

    def _approve(self, ruling: Ruling) -> bool:
        self._approvals -= 1
        return self._approvals >= 0
