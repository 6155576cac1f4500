"""A packing as blocks: the window's items in row 0, and the dropped ones in the two rows below.

With two rows for the dropped items, the blocks can be drawn twice as large.
"""

from itertools import accumulate
from typing import NamedTuple

from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.shared.picture import Block, lay_out

MOST_SEPARATE_BLOCKS = 60
THINNEST = 1 / 30
"""A share of the whole width. Past MOST_SEPARATE_BLOCKS, thinner neighbours become one block."""


class Picture(NamedTuple):
    blocks: list[Block]
    scale: int
    """How many tokens the whole width stands for."""
    span: int
    """What blocks are measured against. It does not depend on WINDOW, so when a large window
    shrinks the scale, one element is resized and no block needs to move."""


def picture_of(outcome: Outcome) -> Picture:
    blocks = {each.key: Block(each.status, each.cost, each.key) for each in outcome.decisions}
    # The scale allows for every item being dropped, so it holds still while blocks move.
    ends = [*accumulate((block.size for block in blocks.values()), initial=0)]
    span = max(1, min(max(end, ends[-1] - end) for end in ends))
    scale = max(outcome.scenario.window, outcome.used, span)

    # A chat is drawn in its own order, to match the list of its messages.
    items = (outcome.scenario.as_chat and outcome.prompt_items) or outcome.inside
    dropped = [block for block in blocks.values() if block.look == "dropped"]
    split = sum(end <= scale for end in accumulate(block.size for block in dropped))
    rows = [blocks[item.key] for item in items], dropped[:split], dropped[split:]
    thinnest = scale * THINNEST if len(blocks) > MOST_SEPARATE_BLOCKS else 0
    placed = {b.key: b for n, row in enumerate(rows) for b in lay_out(row, thinnest, n)}
    # They keep the scenario's order, because an element that moves in the page cannot glide.
    return Picture([placed[key] for key in blocks if key in placed], scale, span)
