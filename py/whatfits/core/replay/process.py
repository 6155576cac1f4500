"""All that the scripted application holds in memory, and so all that an interruption destroys."""

from collections.abc import Sequence

from whatfits.core.history.checkpoint import Checkpoint
from whatfits.core.history.notes import Manifest, Scratchpad
from whatfits.core.items import ContextItem
from whatfits.core.replay.agent import Agent
from whatfits.core.replay.layout import Layout, document_item, preloaded
from whatfits.core.replay.losses import Ledger
from whatfits.core.replay.policy import Policy
from whatfits.core.replay.results import MAIN
from whatfits.core.replay.script import NOTES, Document, Script, ScriptedStep


class Process:
    def __init__(
        self, script: Script, policy: Policy, ledger: Ledger, checkpoint: Checkpoint | None
    ) -> None:
        self._script, self._policy, self._ledger = script, policy, ledger
        self._scratchpad, self._manifest = Scratchpad(), Manifest()
        if policy.scratchpad:
            self._manifest.add(NOTES, "your own notes", lambda: self._scratchpad.read(NOTES))
        for fact in checkpoint.facts if checkpoint else ():
            self.write(fact)

        goal = checkpoint.goal if checkpoint else script.goal
        is_preloaded = policy.documents == "preload"
        documents, left_out = preloaded(script.documents if is_preloaded else (), goal, policy)
        for item, decision in left_out:
            ledger.record([item], 1, decision.cause, was_out=True)
        for document in () if is_preloaded else script.documents:
            self._manifest.add(document.key, document.about, document.text)
        self._references = [*documents, *([self._manifest.item()] if [*self._manifest] else [])]

        # A tool that only sub-agents use is no longer the parent's to carry.
        delegated = {step.tool for step in script.steps if step.subtask and policy.isolate}
        delegated -= {step.tool for step in script.steps if not step.subtask}
        tools = [tool for tool in script.tools if tool.name not in delegated]
        references = [*self._references, *([checkpoint.item()] if checkpoint else [])]
        layout = Layout(script.spec, goal, tools, references, policy)
        self.main = Agent(MAIN, layout, policy, ledger, left_out)

    def sub_agent(self, name: str, steps: Sequence[ScriptedStep]) -> Agent:
        """It gets the spec, the references, its brief and the tools that it uses."""
        used = {step.tool for step in steps}
        tools = [tool for tool in self._script.tools if tool.name in used]
        layout = Layout(self._script.spec, steps[0].subtask, tools, self._references, self._policy)
        return Agent(name, layout, self._policy, self._ledger)

    def write(self, note: str) -> None:
        if note and self._policy.scratchpad:
            self._scratchpad.write(NOTES, note)
            self._ledger.fetchable.append(document_item(Document(NOTES, "", note)))

    def fetch(self, keys: Sequence[str]) -> list[ContextItem]:
        """A document that is preloaded needs no fetching."""
        return [self._manifest.fetch(key) for key in dict.fromkeys(keys) if key in self._manifest]

    def remembered(self) -> list[ContextItem]:
        """What the main agent had in view or written down, but for what a new process loads too."""
        own = [item for item in self.main.window if item not in self._references]
        return [*own, *self.main.history.cleared.values(), *self.fetch([NOTES])]
