"""A fitted conversation as blocks: by message for the page, and by part for a lesson."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from whatfits.lab.shared.picture import Block, lay_out
from whatfits.lab.transcript.outcome import TrimOutcome, kind_of
from whatfits.transcripts.fitting.draft import Draft
from whatfits.transcripts.fitting.fitter import Fitter
from whatfits.transcripts.model import Entry
from whatfits.transcripts.results import MessageDecision

THINNEST = 1 / 60
"""A share of the whole width. Thinner neighbours are drawn as one block."""
MOST_IN_ORDER = 120
"""Beyond this many messages, a stretch of thin ones is drawn as one block for each hue."""
HUE_OF_PART = {
    **dict.fromkeys(("tools", "call"), "tools"),
    **dict.fromkeys(("reply", "thinking", "other"), "model"),
    "system": "instructions",
    "user": "user",
    "result": "results",
    "media": "documents",
}


def hue_of_message(entry: Entry) -> str:
    """A message has the hue of its largest part."""
    largest = max(entry.parts, key=lambda part: part.cost, default=None)
    return HUE_OF_PART[largest.kind] if largest else "model"


def _named(block: Block) -> Block:
    name = f"#{block.key}" if block.key.isdigit() else block.key
    if block.last_key:
        name += f"–{block.last_key}"
    # A shortened message is in both rows, so its blocks need two keys.
    key = f"removed-{block.key}" if block.look == "dropped part" else block.key
    return block._replace(name=name, key=key)


def _row(blocks: Sequence[Block], thinnest: float, row: int) -> Iterator[Block]:
    if len(blocks) <= MOST_IN_ORDER:
        yield from map(_named, lay_out(blocks, thinnest, row))
        return
    rest = iter(blocks)
    for stretch in lay_out((each._replace(look="", hue="") for each in blocks), thinnest, row):
        members = [*islice(rest, stretch.items)]
        if len(members) == 1:
            yield _named(members[0]._replace(row=row, start=stretch.start))
            continue
        sizes: Counter[str] = Counter()
        for each in members:
            sizes[each.hue] += each.size
        start = stretch.start
        for hue, size in sizes.items():
            yield Block("dropped" if row else "kept", size, row=row, start=start, hue=hue)
            start += size


def message_blocks(
    entries: Sequence[Entry], decisions: Sequence[MessageDecision], scale: int
) -> list[Block]:
    """Row 0 is the window. Row 1 has the dropped messages, and what shortening took out."""
    inside, outside = [], []
    for hue, each in zip(map(hue_of_message, entries), decisions, strict=True):
        if each.status == "dropped":
            outside.append(Block("dropped", each.cost, each.key, hue=hue))
            continue
        # With a look of its own, a field such as `tools` is not merged with messages.
        look, is_shortened = "kept" if each.key.isdigit() else "field", each.outcome == "shortened"
        inside.append(Block(look, each.cost, each.key, is_shortened=is_shortened, hue=hue))
        outside.append(Block("dropped part", each.original_cost - each.cost, each.key, hue=hue))
    blocks: list[Block] = []
    for row, unplaced in enumerate((inside, outside)):
        blocks += _row([each for each in unplaced if each.size > 0], THINNEST * scale, row)
    # They keep one order, because an element that moves in the page cannot glide.
    return sorted(blocks, key=lambda block: block.key)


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
        look = "result" if is_replaced else kind_of(part)
        yield Block(look, draft.cost(part), hue=HUE_OF_PART[part.kind] if look == "text" else "")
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
