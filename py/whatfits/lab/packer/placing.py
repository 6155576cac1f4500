"""Move the needed fact among the items of its kind, and chart the right answer's probability."""

from dataclasses import replace
from typing import NamedTuple

from whatfits.core.items import ContextItem
from whatfits.core.text.facts import items_with_fact
from whatfits.lab.answers.known import LONGEST_PROMPT, Found, KnownAnswers, Origin, probability_of
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.packer.packing import Packer
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.shared.chart import Chart

MOST_PLACES = 24


class Places:
    """The places among the items of its kind to which the needed fact can move.

    There are none if the fact is not in the prompt, or if there are too many such items.
    """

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
        """The scenario with the fact at `place`.

        Its peers are listed in the prompt's order, and the order is set to "input", so that they
        keep their places.
        """
        if not self._keys:
            return self._scenario
        keys = [key for key in self._keys if key != self.holder]
        keys.insert(place - 1, self.holder)
        by_key: dict[str, ContextItem] = {item.key: item for item in self._scenario.items}
        in_turn = (by_key[key] for key in keys)
        items = (next(in_turn) if key in keys else item for key, item in by_key.items())
        return replace(self._scenario, items=tuple(items), order="input")


class Curve(NamedTuple):
    holder: str
    now: int
    percents: dict[int, float | None]
    origin: Origin

    @property
    def points(self) -> list[tuple[int, float]]:
        return [(place, value) for place, value in self.percents.items() if value is not None]

    @property
    def chart(self) -> Chart:
        return Chart(0.5, len(self.percents) + 0.5, [], [0, 50, 100])


def curve_for(outcome: Outcome, known: KnownAnswers) -> Curve | None:
    scenario, places, packer = outcome.scenario, Places(outcome), Packer()
    if not (places.holder and scenario.right_answers) or len(outcome.prompt) > LONGEST_PROMPT:
        return None
    results = {}
    # From the back, so that each prompt shares a long prefix with the one before.
    for place in reversed(places.all):
        ask = packer.pack(places.moved_to(place)).ask
        results[place] = known.comparable(replace(ask, writes=False)) if ask else Found()
    chances = {
        n: probability_of(scenario.right_answers[0], scenario, results[n]) for n in places.all
    }
    percents = {place: chance and 100 * chance for place, chance in chances.items()}
    return Curve(places.holder, places.now, percents, Origin.of(results.values()))
