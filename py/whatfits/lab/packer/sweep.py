"""What is kept at every window size, found by running the packer at each size that matters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.packer.packing import Packer
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.shared.settings import MAX_WINDOW

DECISIONS_PER_SLICE = 400
MOST_DECISIONS = 100_000
_NO_ROOM = {"too_big", "rendered_over", "truncated", "weak_evidence", "duplicate", "shortened"}
"""The causes that may go away when the window grows."""


@dataclass
class Span:
    first: int
    last: int


def _reacts_to_every_token(scenario: Scenario) -> bool:
    return bool(scenario.degrade or scenario.truncation)


def _distance_to_next_change(outcome: Outcome) -> int | None:
    """Nothing changes until the window has grown enough for the nearest miss to fit."""
    if outcome.shortfall:
        return outcome.shortfall
    if _reacts_to_every_token(outcome.scenario):
        return 1 if any(each.cause in _NO_ROOM for each in outcome.decisions) else None
    gaps = [
        decision.cost - decision.left if decision.cause == "too_big" else 1
        for decision in outcome.decisions
        if decision.cause in ("too_big", "rendered_over")
    ]
    return min(gaps, default=None)


def at_every_window(scenario: Scenario) -> Iterator[Outcome]:
    """One outcome for each size at which anything may change."""
    packer, window = Packer(), scenario.reserve + 1
    # A rule can drop or shorten an item at any size, so its reason does not tell when to stop.
    last = packer.pack(replace(scenario, window=MAX_WINDOW))
    while True:
        yield (outcome := packer.pack(replace(scenario, window=window)))
        is_last = outcome.inside == last.inside and not outcome.shortfall
        if is_last or not (distance := _distance_to_next_change(outcome)):
            return
        window += distance


class Sweep:
    """Works in slices, so that a long scenario never holds up the next edit."""

    def __init__(self, scenario: Scenario, largest: int) -> None:
        self.scenario = scenario
        self.largest = largest
        self.kept: dict[str, list[Span]] = {item.key: [] for item in scenario.items}
        self.overflow: list[Span] = []
        self.is_exact = True
        self._next = scenario.reserve + 1
        self._packer = Packer()
        # With `skip`, the result can differ at every size. Past 12 items, sizes are only sampled.
        count = len(scenario.items)
        most_runs = largest if count <= 12 else max(20, min(500, MOST_DECISIONS // count))
        if _reacts_to_every_token(scenario):
            most_runs = min(most_runs, 500)
        self._least_step = -(-largest // most_runs)

    @property
    def is_done(self) -> bool:
        return self._next > self.largest

    @property
    def ticks(self) -> list[int]:
        parts = next((count for count in (5, 4) if self.largest % count == 0), 1)
        return [self.largest * part // parts for part in range(parts + 1)]

    def covers(self, scenario: Scenario, largest: int) -> bool:
        mine, theirs = (vars(each) | {"window": 0} for each in (self.scenario, scenario))
        return largest == self.largest and mine == theirs

    def advance(self, *, hurry: bool) -> None:
        """Do a slice of the work. `hurry` means that an edit is waiting, so do little or none."""
        runs = DECISIONS_PER_SLICE // max(1, len(self.scenario.items))
        for _ in range(runs if hurry else 10 * runs + 1):
            if not self.is_done:
                self._run()

    def _run(self) -> None:
        first = self._next
        outcome = self._packer.pack(replace(self.scenario, window=first))
        remaining = self.largest + 1 - first
        step = min(_distance_to_next_change(outcome) or remaining, remaining)
        if step < min(self._least_step, remaining):
            step, self.is_exact = min(self._least_step, remaining), False
        self._next = first + step

        covered = [self.kept[item.key] for item in outcome.prompt_items]
        for spans in [self.overflow] if outcome.shortfall else covered:
            if spans and spans[-1].last == first - 1:
                spans[-1].last = self._next - 1
            else:
                spans.append(Span(first, self._next - 1))
