"""The loop: take a step, build the call, bill it, and look for the facts that it needs."""

from collections.abc import Sequence
from dataclasses import replace

from whatfits.core.agents.isolation import Report
from whatfits.core.agents.spending import SpendBudget
from whatfits.core.history.checkpoint import Checkpoint
from whatfits.core.history.messages import Message
from whatfits.core.items import ContextItem
from whatfits.core.replay.agent import Agent
from whatfits.core.replay.billing import Meter
from whatfits.core.replay.layout import document_item
from whatfits.core.replay.losses import Ledger
from whatfits.core.replay.policy import Policy
from whatfits.core.replay.process import Process
from whatfits.core.replay.results import Call, Run, StopReason
from whatfits.core.replay.script import Script, ScriptedStep, still_missing
from whatfits.core.text.facts import items_with_fact
from whatfits.validation import check_type


class _Stop(Exception):
    def __init__(self, reason: StopReason, unsent: Call | None = None) -> None:
        self.reason, self.unsent = reason, unsent


class _Player:
    def __init__(self, script: Script, policy: Policy, meter: Meter) -> None:
        self._script, self._policy, self._meter = script, policy, meter
        self._ledger = Ledger([document_item(each) for each in script.documents])
        self._task_budget = meter.budget("task", policy.limits.task)
        self._agent_budgets: dict[str, list[SpendBudget]] = {}
        self._calls: list[Call] = []
        self._events: tuple[str, ...] = ()
        self._done = self._steps_played = self._skipped = self._sub_agents = 0

    def play(self, checkpoint: Checkpoint | None) -> Run:
        script = self._script
        interrupt = script.interrupt_after or len(script.steps)
        is_interrupted = False
        try:
            self._start(checkpoint)
            if self._done < interrupt < len(script.steps):
                self._play_to(interrupt)
                is_interrupted = True
                self._ledger.record(self._process.remembered(), interrupt + 1, "interrupted")
                checkpoint = self._save() if self._policy.resume == "checkpoint" else None
                self._events = ("restarted",)
                self._start(checkpoint)
            self._play_to(len(script.steps))
            stop = _Stop("finished")
        except _Stop as early:
            stop, checkpoint = early, self._save()
        calls = tuple(self._calls)
        return Run(calls, stop.reason, stop.unsent, checkpoint, is_interrupted, self._skipped)

    def _save(self) -> Checkpoint:
        steps = self._script.steps[: self._done]
        if not self._policy.scratchpad:  # Then nothing was written down.
            steps = [replace(step, note="") for step in steps]
        checkpoint = self._policy.make_checkpoint(self._script.goal, steps)
        check_type("what make_checkpoint returns", checkpoint, Checkpoint)
        return Checkpoint.from_json(checkpoint.to_json())  # Only the text outlives the process.

    def _start(self, checkpoint: Checkpoint | None) -> None:
        self._done = self._skipped = checkpoint.steps_taken if checkpoint else 0
        if self._done > len(self._script.steps):
            raise ValueError(f"the checkpoint is after step {self._done}, past the script's end")
        self._events = ("resumed",) if checkpoint else self._events
        self._process = Process(self._script, self._policy, self._ledger, checkpoint)
        earlier = self._script.steps[: self._done]
        self._disabled = tuple(sorted({name for step in earlier for name in step.disables}))

    def _play_to(self, last: int) -> None:
        steps, main = self._script.steps, self._process.main
        while self._done < last:
            step = steps[self._done]
            if not (step.subtask and self._policy.isolate):
                self._take(main, step)
                continue
            first = end = self._done
            while end < len(steps) and steps[end].subtask == step.subtask:
                end += 1
            self._sub_agents += 1
            helper = self._process.sub_agent(f"sub-{self._sub_agents}", steps[first:end])
            for each in steps[first : min(end, last)]:
                self._take(helper, each)
            if end <= last:
                self._ledger.record(self._seen_since(first), end, "not_reported")
                self._hand_back(helper, steps[first:end])
            else:  # It dies with the process, and never reports.
                self._ledger.record(self._seen_since(first), last + 1, "interrupted")

    def _seen_since(self, first: int) -> list[ContextItem]:
        """All that a sub-agent saw. How it shortened its own history is not the parent's loss."""
        messages = [self._script.steps[n].message(n + 1) for n in range(first, self._done)]
        return [ContextItem(str(each.id), each.content, "history", 0) for each in messages]

    def _take(self, agent: Agent, step: ScriptedStep) -> None:
        if self._steps_played == self._policy.max_steps:
            raise _Stop("step_limit")
        self._steps_played += 1
        self._meter.now += step.seconds
        if step.disables:
            self._disabled = tuple(sorted({*self._disabled, *step.disables}))
        number = self._done + 1
        agent.history.observe(step.message(number))
        fetched = self._process.fetch(step.fetch)
        call = agent.prepare(number, self._meter.now, self._disabled, fetched)
        if recalled := agent.recallable(_missing(step.needs, call.items)):
            # Asking for a cleared result takes a call of its own.
            self._send(replace(call, events=(*call.events, "recalling")))
            call = agent.prepare(number, self._meter.now, self._disabled, [*fetched, *recalled])
            call = replace(call, events=(*call.events, "recalled"))
        if step.needs or step.traps:
            call = self._inspected(call, step, agent)
        self._send(call)
        self._process.write(step.note)
        self._done = number

    def _inspected(self, call: Call, step: ScriptedStep, agent: Agent) -> Call:
        main = self._process.main
        parents = () if agent is main else main.in_view()
        missing = _missing(step.needs, call.items)
        return replace(
            call,
            needs=step.needs,
            lost=tuple(self._ledger.explain(fact, call.step, parents) for fact in missing),
            traps=tuple(fact for fact in step.traps if items_with_fact(fact, call.items)),
        )

    def _hand_back(self, helper: Agent, steps: Sequence[ScriptedStep]) -> None:
        main, text = self._process.main, self._report_on(steps)
        key = f"report {self._sub_agents}"
        main.history.observe(Message(key, "tool", text, step=self._done, tool=helper.name))
        self._events += ("reported",)
        self._send(main.prepare(self._done, self._meter.now, self._disabled, ()))

    def _report_on(self, steps: Sequence[ScriptedStep]) -> str:
        policy = self._policy
        if policy.write_report:
            text = policy.write_report(steps, policy.report_tokens)
            check_type("what write_report returns", text, str)
            return text
        conclusion = " ".join(step.note for step in steps if step.note)
        report = Report(conclusion, tuple(step.text for step in steps), still_missing(steps))
        return report.within(policy.report_tokens, policy.counter)

    def _send(self, call: Call) -> None:
        if self._events:
            call, self._events = replace(call, events=self._events + call.events), ()
        if call.tokens > self._policy.budget.usable_input_tokens:
            raise _Stop("overflow", replace(call, lost=(), needs=(), traps=()))
        if call.agent not in self._agent_budgets:
            self._agent_budgets[call.agent] = self._meter.budget("agent", self._policy.limits.agent)
        call = self._meter.charge(call, self._task_budget + self._agent_budgets[call.agent])
        if call.ruling and not call.ruling.may_proceed:
            raise _Stop("refused" if call.ruling.action == "refuse" else "awaiting_approval", call)
        self._calls.append(call)


def _missing(facts: Sequence[str], items: Sequence[ContextItem]) -> list[str]:
    return [fact for fact in facts if not items_with_fact(fact, items)]


class Session:
    """Plays one script after another on the same clock, cache and session budget."""

    def __init__(self, policy: Policy) -> None:
        check_type("policy", policy, Policy)
        self._policy, self._meter = policy, Meter(policy)

    def play(self, script: Script, checkpoint: Checkpoint | None = None) -> Run:
        check_type("script", script, Script)
        check_type("checkpoint", checkpoint, Checkpoint, type(None))
        return _Player(script, self._policy, self._meter).play(checkpoint)


def replay(script: Script, policy: Policy, checkpoint: Checkpoint | None = None) -> Run:
    """Play `script` from its start, or from the step after a `checkpoint`."""
    return Session(policy).play(script, checkpoint)
