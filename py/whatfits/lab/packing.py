"""Run the packer on a scenario. Here an overflow is a result to draw, not an error."""

from typing import Any, cast, get_args

from whatfits.core.builder import ContextBuilder, Strategy
from whatfits.core.counters import Counter
from whatfits.core.items import ContextBudget
from whatfits.core.pressure import Degrade, Section
from whatfits.core.pruning import Deduplicate, DropExpired, DropSuperseded
from whatfits.core.ranking import TopK
from whatfits.core.rules import Rule
from whatfits.core.selection import ContextOverflowError
from whatfits.core.truncation import Truncation, truncate
from whatfits.lab.counting import counter_named
from whatfits.lab.outcome import Outcome
from whatfits.lab.scenario import Scenario


def _rules(scenario: Scenario) -> list[Rule]:
    # What is stale or forbidden goes first, so that it cannot take a good item's place in a cap.
    rules: list[Rule] = [DropSuperseded()] if scenario.drop_superseded else []
    rules += scenario.access_rules
    if scenario.drop_expired:
        rules.append(DropExpired(scenario.now))
    if scenario.deduplicate:
        rules.append(Deduplicate())
    if scenario.top_k is not None:
        question = " ".join(item.content for item in scenario.items if item.kind == "request")
        rules.append(TopK(question, scenario.top_k))
    for kind in ("evidence", "observation"):
        if (budget := getattr(scenario, f"{kind}_budget")) is not None:
            rules.append(Section(kind, budget, getattr(scenario, f"{kind}_evict")))
    if scenario.degrade:
        rules.append(Degrade())
    return rules


def truncation_of(scenario: Scenario) -> Truncation | None:
    is_truncation = scenario.strategy in get_args(Truncation)
    return cast(Truncation, scenario.strategy) if is_truncation else None


def builder_options(scenario: Scenario) -> dict[str, Any]:
    """ContextBuilder's arguments but the counter, for running here and for writing a script."""
    options: dict[str, Any] = {"count_wrappers": scenario.count_wrappers}
    if scenario.strategy in get_args(Strategy):
        options |= {"strategy": scenario.strategy, "order": scenario.order}
    if rules := _rules(scenario):
        options["rules"] = rules
    return options


class Packer:
    """Packs one scenario after another, counting again only the texts that changed."""

    def __init__(self) -> None:
        self._counter_name = ""
        self._sizes: dict[str, int] = {}

    def pack(self, scenario: Scenario, counter: Counter | None = None) -> Outcome:
        counter = counter or self._remembering(scenario.counter)
        builder = ContextBuilder(counter, **builder_options(scenario))
        budget = ContextBudget(scenario.window, scenario.reserve)
        try:
            if cut := truncation_of(scenario):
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
