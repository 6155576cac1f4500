"""Move the item that holds the needed fact among the others of its kind."""

from dataclasses import replace

from whatfits.core.items import ContextItem
from whatfits.core.text.facts import items_with_fact
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.packer.scenario import Scenario

MOST_PLACES = 24


class Places:
    """There are none where the fact is not in the prompt, or has too many items around it."""

    def __init__(self, outcome: Outcome) -> None:
        self._scenario = scenario = outcome.scenario
        holders = items_with_fact(scenario.needs[0], outcome.prompt_items) if scenario.needs else []
        peers = [i.key for i in outcome.prompt_items if holders and i.kind == holders[-1].kind]
        self._keys = peers if 1 < len(peers) <= MOST_PLACES else []
        self.holder = holders[-1].key if self._keys else ""

    @property
    def all(self) -> range:
        return range(1, len(self._keys) + 1)

    @property
    def now(self) -> int:
        return self._keys.index(self.holder) + 1

    def moved_to(self, place: int) -> Scenario:
        """The items are listed as they are read, so that nothing else moves."""
        if not self._keys:
            return self._scenario
        keys = [key for key in self._keys if key != self.holder]
        keys.insert(place - 1, self.holder)
        by_key: dict[str, ContextItem] = {item.key: item for item in self._scenario.items}
        in_turn = (by_key[key] for key in keys)
        items = (next(in_turn) if key in keys else item for key, item in by_key.items())
        return replace(self._scenario, items=tuple(items), order="input")
