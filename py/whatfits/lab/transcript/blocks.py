"""A fitted conversation as blocks: by message for the page, and by part for a lesson."""

import math
from collections.abc import Iterator, Sequence

from whatfits.lab.shared.picture import Block, lay_out
from whatfits.lab.transcript.outcome import TrimOutcome, kind_of
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.model import Entry
from whatfits.transcripts.results import MessageDecision

THINNEST = 1 / 60
"""A share of the whole width. Thinner neighbours are drawn as one block."""


def _named(block: Block) -> Block:
    name = f"#{block.key}" if block.key.isdigit() else block.key
    if block.last_key:
        name += f"–{block.last_key}"
    # A shortened message is in two rows, so its blocks need two keys.
    key = f"removed-{block.key}" if block.row == 2 else block.key
    return block._replace(name=name, key=key)


def message_blocks(decisions: Sequence[MessageDecision], scale: int) -> list[Block]:
    """Row 0 is the window, row 1 the dropped messages, and row 2 what shortening took out."""
    inside, dropped, removed = [], [], []
    for each in decisions:
        if each.status == "dropped":
            dropped.append(Block("dropped", each.cost, each.key))
            continue
        # With a look of its own, a field such as `tools` is not merged with messages.
        look = each.status if each.key.isdigit() else f"{each.status} header"
        inside.append(Block(look, each.cost, each.key, is_shortened=each.outcome == "shortened"))
        removed.append(Block("dropped", each.original_cost - each.cost, each.key))
    blocks = []
    for row, unplaced in enumerate((inside, dropped, removed)):
        # A low block cannot turn its name on its side, so it needs more width.
        thinnest = THINNEST * scale * (3 if row else 1)
        blocks += lay_out((each for each in unplaced if each.size > 0), thinnest, row)
    # They keep one order, because an element that moves in the page cannot glide.
    return sorted(map(_named, blocks), key=lambda block: block.key)


def _ties(fitter: Fitter, sizes: dict[Entry, int]) -> Iterator[Block]:
    """A bracket from each call to the end of its result. It is broken if an end is not sent."""
    places = dict(zip(sizes, lay_out(Block("", size) for size in sizes.values()), strict=True))
    for group in fitter.groups:
        there = [places[entry] for entry in group if entry in places]
        if there and any(entry.calls for entry in group):
            start, end = there[0].start, there[-1].start + there[-1].size
            look = "tie" if len(there) == len(group) else "broken-tie"
            yield Block(look, end - start, start=start)


def _parts(entry: Entry, draft: Draft) -> Iterator[Block]:
    for part in entry.parts:
        # An image that was taken out leaves a few words in the result.
        is_replaced = part.kind == "media" and part in draft.rewrites
        yield Block("result" if is_replaced else kind_of(part), draft.cost(part))
    yield _framing(entry)


def _framing(entry: Entry) -> Block:
    """Roles and ids take room, but a block without a look is not drawn."""
    return Block("", entry.cost - sum(part.cost for part in entry.parts))


def part_blocks(fitter: Fitter, draft: Draft) -> list[Block]:
    """The parts that `draft` sends. An empty draft gives the whole history."""
    parts = {each: [*_parts(each, draft)] for each in fitter.entries if each not in draft.dropped}
    placed = lay_out(block for blocks in parts.values() for block in blocks)
    sizes = {entry: sum(block.size for block in blocks) for entry, blocks in parts.items()}
    return [*(block for block in placed if block.look and block.size), *_ties(fitter, sizes)]


def cut_blocks(outcome: TrimOutcome, name: str) -> list[Block]:
    """The blocks that cover those stretches of the whole history that are not sent."""
    pieces = []
    for entry in outcome.fitter.entries:
        for part in entry.parts:
            sent = min(part.cost, outcome.cost(entry, part))
            pieces += [Block("", sent), Block("cut", part.cost - sent, name=name, short_name="")]
        pieces.append(_framing(entry))
    stretches = lay_out((each for each in pieces if each.size), math.inf)
    # Two cuts are drawn as one if the gap between them is too thin to see.
    for n in range(1, len(stretches) - 1):
        if stretches[n].size <= outcome.total // 1000:
            stretches[n] = stretches[n]._replace(look="cut")
    return [block for block in lay_out(stretches, math.inf) if block.look]
