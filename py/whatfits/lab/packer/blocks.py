"""The window as blocks: its items in the order in which they are read, then what else is sent."""

from collections.abc import Sequence

from whatfits.core.items import ContextItem
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.shared.hues import hue_of
from whatfits.lab.shared.picture import Block, lay_out

MOST_SEPARATE_BLOCKS = 60
THINNEST = 1 / 30
"""A share of the whole width. Past MOST_SEPARATE_BLOCKS, thinner neighbours become one block."""
MOST_WITH_HUES = 120
"""Past this, thin neighbours become one block even if their hues differ."""


def blocks_of(outcome: Outcome, items: Sequence[ContextItem], scale: int) -> list[Block]:
    """An item's block has its key. The blocks that follow those have none."""
    looks = dict.fromkeys(outcome.need_holders, "kept needed")
    looks |= dict.fromkeys(outcome.trap_holders, "kept trap")
    thinnest = scale * THINNEST if len(items) > MOST_SEPARATE_BLOCKS else 0
    blocks = []
    for item in items:
        size = outcome.cost[item.key]
        has_hue = size >= thinnest or len(items) <= MOST_WITH_HUES
        hue = hue_of(item.kind, item.provenance) if has_hue else ""
        blocks.append(Block(looks.get(item.key, "kept"), size, item.key, hue=hue))
    free = 0 if outcome.has_uncounted_wrappers else outcome.usable - outcome.used
    rest = {"plain": outcome.joining_cost, "wrappers": outcome.uncounted, "free": free}
    blocks += [Block(look, size) for look, size in rest.items() if size > 0]
    return lay_out(blocks, thinnest)
