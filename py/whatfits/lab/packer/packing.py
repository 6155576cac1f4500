"""Run the packer on a scenario. Here an overflow is a result to draw, not an error."""

from whatfits.core.builder import ContextBuilder
from whatfits.core.counters import Counter
from whatfits.core.items import ContextBudget, ContextOverflowError
from whatfits.core.rules.truncation import truncate
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.shared.counting import counter_named


class Packer:
    """Packs one scenario after another, counting again only the texts that changed."""

    def __init__(self) -> None:
        self._counter_name = ""
        self._sizes: dict[str, int] = {}

    def pack(self, scenario: Scenario, counter: Counter | None = None) -> Outcome:
        counter = counter or self._remembering(scenario.counter)
        builder = ContextBuilder(counter, **scenario.builder_options)
        budget = ContextBudget(scenario.window, scenario.reserve)
        try:
            if cut := scenario.truncation:
                chosen = truncate(scenario.items, budget, cut, builder)
            else:
                chosen = builder.build(scenario.items, budget)
        except ContextOverflowError as error:
            required = tuple(item for item in scenario.items if item.required)
            return Outcome(scenario, error.decisions, required, (), error.required_tokens)
        return Outcome(
            scenario, chosen.decisions, chosen.items, chosen.prompt_items, chosen.used_tokens
        )

    def _remembering(self, name: str) -> Counter:
        counter = counter_named(name)
        # Only the last run's texts are kept, so typing does not make memory grow.
        earlier = self._sizes if name == self._counter_name else {}
        self._counter_name, self._sizes = name, {}

        def count(text: str) -> int:
            size = self._sizes[text] = earlier[text] if text in earlier else counter(text)
            return size

        return count
