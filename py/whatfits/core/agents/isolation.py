"""Give a piece of work a window of its own. Only a short report comes back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from whatfits.core.agents.steps import AgentState, Step
from whatfits.core.agents.tools import Tool, Toolbox
from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import ContextBudget, ContextItem
from whatfits.core.text.shorten import most_that_fit, start_of, start_that_fits
from whatfits.validation import Positive, Texts, check_count, check_type, checked, each


@dataclass(frozen=True)
@checked
class Report:
    conclusion: str
    evidence: Texts = ()
    open_questions: Texts = ()

    def within(self, limit: int, counter: Counter = count_by_script) -> str:
        """As text of at most `limit` tokens. Evidence gives way first, each piece from its end."""
        check_count("limit", limit)
        head = [f"Conclusion: {self.conclusion}", *(f"Open: {q}" for q in self.open_questions)]

        def cut_at(length: int) -> str:
            pieces = [f"{start_of(e, length)}…" if len(e) > length else e for e in self.evidence]
            return "\n".join([*head, *(f"Evidence: {each}" for each in pieces if length)])

        longest = max(map(len, self.evidence), default=0)
        text = cut_at(most_that_fit(longest, lambda length: counter(cut_at(length)), limit))
        return text if counter(text) <= limit else start_that_fits(text, counter, limit)


@dataclass(frozen=True)
@checked
class SubAgent:
    name: str
    instructions: str
    budget: ContextBudget
    tools: Annotated[Sequence[Tool], each(Tool)] = ()
    report_tokens: Positive = 1500

    def run(self, brief: str, work: Callable[[AgentState], Report]) -> ContextItem:
        """`work` is your loop. It gets a new state, whose one kind of step is called "work".

        That state holds the brief and this agent's tools, and nothing of the parent's. The item
        that comes back is all that the parent sees, and has no more authority than a tool's result.
        """
        check_type("brief", brief, str)
        step = Step(self.instructions, self.budget, tuple(tool.name for tool in self.tools))
        state = AgentState(brief, {"work": step}, Toolbox(self.tools))
        check_type("what work returns", report := work(state), Report)
        text = report.within(self.report_tokens, state.builder.counter)
        return ContextItem(f"report:{self.name}", text, "observation", 80, provenance="model")
