"""The right answer's probability at each place that the needed fact could have."""

from dataclasses import replace
from typing import NamedTuple

from whatfits.lab.answers.known import Found, KnownAnswers
from whatfits.lab.answers.panel import LONGEST_PROMPT, Origin, probability_of
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.packer.packing import Packer
from whatfits.lab.packer.placing import Places
from whatfits.lab.shared.chart import Chart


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
