"""Lay out the window as a box and the items as blocks, all to one scale.

Lane 0 is the box. Dropped items lie below it in two lanes, which lets the scale be twice as large.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from whatfits.core.items import ContextItem, Decision, Status

MOST_SEPARATE_BLOCKS = 60
THINNEST = 1 / 30
"""Of the whole width. Among many blocks, thinner ones are drawn as one."""


@dataclass(frozen=True)
class Block:
    index: int
    """The position of its (first) item in the scenario."""
    count: int
    """Above 1, it stands for a run of items that are too thin to tell apart."""
    status: Status
    lane: int
    start: int
    cost: int


@dataclass(frozen=True)
class Picture:
    scale: int
    """How many tokens the whole width stands for."""
    span: int
    """What blocks are measured against. It does not depend on WINDOW, so when a large window
    shrinks the scale, one element is resized and no block needs to move."""
    blocks: list[Block]


def _two_lane_width(costs: list[int]) -> int:
    total = sum(costs)
    return min(max(first, total - first) for first in accumulate(costs, initial=0))


def _blocks(
    decisions: Sequence[Decision], indexes: Iterable[int], lane: int, thin: float
) -> Iterator[Block]:
    def run_of(index: int) -> object:
        return decisions[index].status if decisions[index].cost < thin else index

    start = 0
    for _, group in groupby(indexes, run_of):
        run = list(group)
        cost = sum(decisions[index].cost for index in run)
        yield Block(run[0], len(run), decisions[run[0]].status, lane, start, cost)
        start += cost


def lay_out(
    decisions: Sequence[Decision],
    window: Iterable[ContextItem],
    width: int,
    may_be_dropped: Iterable[int],
    most_separate: int = MOST_SEPARATE_BLOCKS,
) -> Picture:
    """The scale has room for `width` in the box, and below it for the sizes `may_be_dropped`."""
    span = max(1, _two_lane_width([*may_be_dropped]))
    scale = max(width, span)
    index_of = {decision.key: index for index, decision in enumerate(decisions)}
    dropped = [index for index, each in enumerate(decisions) if each.status == "dropped"]
    in_first = sum(end <= scale for end in accumulate(decisions[i].cost for i in dropped))
    inside = [index_of[item.key] for item in window]
    thin = scale * THINNEST if len(decisions) > most_separate else 0
    blocks = [
        block
        for lane, indexes in enumerate((inside, dropped[:in_first], dropped[in_first:]))
        for block in _blocks(decisions, indexes, lane, thin)
    ]
    # A block that kept its place in the page can glide. One that was moved would jump.
    return Picture(scale, span, sorted(blocks, key=lambda block: block.index))


def round_up(number: int) -> int:
    """The next number that looks right at the end of an axis: 120, 150, 200, 250..."""
    unit = 10 ** max(0, len(str(number)) - 2)
    steps = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100)
    return int(next(step * unit for step in steps if step * unit >= number))
