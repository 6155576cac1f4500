"""The two charts of a run: tokens in each call, and cost so far."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from whatfits.core.replay.results import MAIN, Loss
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.shared.chart import Chart, Point

# A cache miss is marked only above this share of the call. A clock at the very end of the prompt
# misses on every call too, but costs almost nothing.
LEAST_NOTABLE_BREAK = 0.1


class Mark(NamedTuple):
    name: str
    call: int
    tokens: int


def _tokens(outcome: RunOutcome) -> list[Point]:
    calls = enumerate(outcome.frames, start=1)
    return [(number, call.tokens) for number, call in calls if call.agent == MAIN]


@dataclass(frozen=True)
class Charts:
    own: RunOutcome
    other: RunOutcome

    @property
    def _calls(self) -> int:
        return max(len(self.own.frames), len(self.other.frames))

    @cached_property
    def tokens(self) -> Chart:
        most = max(call.tokens for call in self.own.frames + self.other.frames)
        # A window far above every call would flatten the lines.
        window = self.own.scenario.window
        return Chart.of_calls(self._calls, max(most, window if window < 2 * most else 0))

    @cached_property
    def cost(self) -> Chart:
        return Chart.of_calls(self._calls, max(self.own.run.cost, self.other.run.cost))

    @property
    def token_lines(self) -> Iterator[tuple[str, str]]:
        """The style and the SVG path of each line."""
        chart, calls = self.tokens, list(enumerate(self.own.frames, start=1))
        if self.own.run.cached:
            yield "cached", chart.area([(number, call.cached) for number, call in calls])
        yield "other", chart.line(_tokens(self.other))
        for agent, own in groupby(calls, key=lambda pair: pair[1].agent):
            if agent != MAIN:
                yield "sub-agent", chart.line((number, call.tokens) for number, call in own)
        yield "own", chart.line(_tokens(self.own))

    @property
    def cost_lines(self) -> Iterator[tuple[str, str]]:
        for style, outcome in (("other", self.other), ("own", self.own)):
            yield style, self.cost.line(enumerate(outcome.cumulative_cost, start=1))

    @cached_property
    def marks(self) -> list[Mark]:
        own, marks = self.own, []
        left_at = {calls_of(own, loss)[0] for loss in own.run.lost}
        for number, call in enumerate(own.frames, start=1):
            has_broken = own.scenario.cache != "no_cache" and own.matches[number - 1].has_broken
            rest = call.tokens - own.matches[number - 1].tokens if has_broken else 0
            has_missed = rest > LEAST_NOTABLE_BREAK * call.tokens or "expired" in call.events
            happened = {
                "broke": has_missed,
                "warned": call.ruling is not None and call.ruling.action == "warn",
                "resumed": not {"resumed", "restarted"}.isdisjoint(call.events),
                "stopped": call is own.run.unsent,
                "out_of_steps": own.stop == "step_limit" and call is own.frames[-1],
                "lost": number in left_at,
            }
            marks += [Mark(name, number, call.tokens) for name, did in happened.items() if did]
        return marks


def calls_of(outcome: RunOutcome, loss: Loss) -> tuple[int, int]:
    """The numbers of the call at which a fact left, and of the one that first missed it.

    A run that starts again takes its steps twice, so this looks back from the second.
    """
    frames = outcome.frames
    needed = next((n for n, call in enumerate(frames, start=1) if loss in call.lost), len(frames))
    numbers = [n for n in range(needed, 0, -1) if frames[n - 1].step == loss.lost_at] or [needed]
    together = [n for place, n in enumerate(numbers) if n == numbers[0] - place]
    return together[0 if loss.cause == "not_reported" else -1], needed
