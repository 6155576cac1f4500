"""A small picture of each stage for the index, drawn from what its own scenario comes to.

Every layout gives rectangles in a box of WIDTH by HEIGHT, and works for any scenario of its kind.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from whatfits.core.items import ContextItem
from whatfits.core.replay.results import MAIN, Call
from whatfits.course.authoring.lesson import Outline
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.shared.hues import hue_of
from whatfits.lab.transcript.outcome import TrimOutcome

WIDTH, HEIGHT = 160, 110
GAP = 2
INSET = 6
"""From a frame to what it holds."""
INNER_WIDTH, INNER_HEIGHT = WIDTH - 2 * INSET, HEIGHT - 2 * INSET


class Share(NamedTuple):
    size: float
    hue: str
    look: str = "solid"


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    look: str
    """A class in site/styles/contents.css."""
    hue: str = ""


WHOLE_FRAME = Rectangle(0, 0, WIDTH, HEIGHT, "frame")


def _shape(block: Share, x: float, y: float, width: float, height: float) -> Rectangle:
    """It leaves a gap to its neighbours, which is narrower for a thin block."""
    width, height = (max(side - GAP, 0.7 * side) for side in (width, height))
    return Rectangle(x + GAP / 2, y + GAP / 2, width, height, block.look, block.hue)


def _total(blocks: Iterable[Share]) -> float:
    return sum(block.size for block in blocks) or 1


def _row(
    blocks: Iterable[Share], x: float, y: float, scale: float, height: float
) -> list[Rectangle]:
    shapes = []
    for block in blocks:
        shapes.append(_shape(block, x, y, block.size * scale, height))
        x += block.size * scale
    return shapes


def _as_text(blocks: Sequence[Share], lines: int) -> Iterator[Rectangle]:
    """End to end in a frame, going on to the next line as text does."""
    yield WHOLE_FRAME
    scale, height = (lines - 0.4) * INNER_WIDTH / _total(blocks), INNER_HEIGHT / lines
    x, y = 0.0, float(INSET)
    for block in blocks:
        remaining = block.size * scale
        while remaining > 0:
            width = min(remaining, INNER_WIDTH - x)
            yield _shape(block, INSET + x, y, width, height)
            x, remaining = x + width, remaining - width
            if math.isclose(x, INNER_WIDTH):
                x, y = 0, y + height


def _as_grid(blocks: Sequence[Share]) -> Iterator[Rectangle]:
    columns = math.ceil(math.sqrt(1.5 * len(blocks))) or 1
    rows = math.ceil(len(blocks) / columns) or 1
    width, height = WIDTH / columns, HEIGHT / rows
    for place, block in enumerate(blocks):
        row, column = divmod(place, columns)
        yield _shape(block, column * width, row * height, width, height)


def _block(outcome: Outcome, item: ContextItem) -> Share:
    look = "solid" if item.key in outcome.sent else "dropped"
    return Share(outcome.cost[item.key], hue_of(item.kind, item.provenance), look)


def _blocks(outcome: Outcome, items: Iterable[ContextItem]) -> list[Share]:
    return [_block(outcome, item) for item in items]


def _stacked(outcome: Outcome) -> Iterator[tuple[ContextItem, Share, float, float, float]]:
    """Each item of the prompt, with its block, top, width and height."""
    blocks = _blocks(outcome, outcome.prompt_items)
    longest = max([1, *(block.size for block in blocks)])
    for place, (item, block) in enumerate(zip(outcome.prompt_items, blocks, strict=True)):
        height = INNER_HEIGHT / len(blocks)
        yield item, block, INSET + place * height, INNER_WIDTH * block.size / longest, height


def _bar(outcome: Outcome) -> Iterator[Rectangle]:
    """The window with its edge, and under it what was left out."""
    inside = _blocks(outcome, outcome.prompt_items)
    scale = (INNER_WIDTH - INSET) / max(outcome.scenario.window, _total(inside))
    yield Rectangle(0, 4, WIDTH - INSET, 40, "frame")
    yield from _row(inside, INSET / 2, 7, scale, 34)
    yield Rectangle(WIDTH - 12, 0, 12, 48, "ink")
    dropped = _blocks(outcome, (i for i in outcome.scenario.items if i.key in outcome.dropped))
    for place, block in enumerate(dropped):
        height = 54 / max(3, len(dropped))
        yield _shape(block, 2, 56 + place * height, min(block.size * scale, INNER_WIDTH), height)


def _rows(outcome: Outcome) -> Iterator[Rectangle]:
    """The prompt in its order. A needed fact is highlighted, and a trap is marked as wrong."""
    yield WHOLE_FRAME
    for item, block, top, width, height in _stacked(outcome):
        yield _shape(block._replace(look="tinted"), INSET, top, width, height)
        for fact in outcome.facts:
            if (start := item.content.find(fact.text)) >= 0:
                spot = Share(0, "", "wrong" if fact.is_trap else "needed")
                left = INSET + 0.7 * width * start / len(item.content)
                yield _shape(spot, left, top, 0.3 * width, height)


def _chat(outcome: Outcome) -> Iterator[Rectangle]:
    yield WHOLE_FRAME
    for _, block, top, width, height in _stacked(outcome):
        left = WIDTH - INSET - 0.6 * width if block.hue == "user" else INSET
        yield _shape(block, left, top, 0.6 * width, height)


def _text(outcome: Outcome) -> Iterator[Rectangle]:
    """The required items are solid, and those that compete are paler."""
    blocks = [
        _block(outcome, item)._replace(look="solid" if item.required else "tinted")
        for item in outcome.prompt_items
    ]
    return _as_text(blocks, lines=4)


def _words(outcome: Outcome) -> Iterator[Rectangle]:
    blocks = [
        _block(outcome, item)._replace(size=len(word) + 1)
        for item in outcome.prompt_items
        for word in item.content.split()
    ]
    return _as_text(blocks, lines=8)


def _heights(outcome: Outcome) -> Iterator[Rectangle]:
    """An item is as wide as it costs, and as tall as its rank."""
    items = sorted(outcome.scenario.items, key=lambda item: (not item.required, -item.priority))
    blocks = _blocks(outcome, items)
    for rank, shape in enumerate(_row(blocks, 0, 0, WIDTH / _total(blocks), HEIGHT)):
        lower = 0.9 * HEIGHT * rank / len(blocks)
        yield shape._replace(y=shape.y + lower, height=shape.height - lower)


def _lifetimes(outcome: Outcome) -> Iterator[Rectangle]:
    """Each item runs from when it was made until it expires, or until now."""
    items, now = outcome.scenario.items, max(1, outcome.scenario.now)
    for place, item in enumerate(items):
        end = now if item.ttl is None else item.created_at + item.ttl
        left, right = (min(max(time / now, 0), 1) * 130 for time in (item.created_at, end))
        height = HEIGHT / len(items)
        yield _shape(_block(outcome, item), left, place * height, right - left + 22, height)
    yield Rectangle(WIDTH - 6, 0, 3, HEIGHT, "ink")


def _documents(outcome: Outcome) -> Iterator[Rectangle]:
    """The documents as pages, over the prompt that some of them reach."""
    pages = [
        block for block in _blocks(outcome, outcome.scenario.items) if block.hue == "documents"
    ]
    yield from _row([page._replace(size=1) for page in pages], 0, 4, WIDTH / max(len(pages), 1), 46)
    inside = _blocks(outcome, outcome.prompt_items)
    yield Rectangle(0, 70, WIDTH, 36, "frame")
    yield from _row(inside, 3, 73, (WIDTH - 6) / _total(inside), 30)


def _steps(outcome: Outcome) -> Iterator[Rectangle]:
    """One frame for each kind of step, with the items that are meant for it."""
    items = outcome.scenario.items
    steps = list(dict.fromkeys(step for item in items for step in item.steps)) or [""]
    width, height = (WIDTH + INSET) / len(steps), (HEIGHT - 6) / max(len(items), 1)
    for column, step in enumerate(steps):
        yield Rectangle(column * width, 0, width - INSET, HEIGHT, "frame")
        for row, item in enumerate(items):
            if step in item.steps or not item.steps:
                block = _block(outcome, item)._replace(look="solid")
                yield _shape(block, column * width + 3, 3 + row * height, width - 12, height)


def _tiles(outcome: Outcome) -> Iterator[Rectangle]:
    return _as_grid(_blocks(outcome, outcome.scenario.items))


def _call_blocks(call: Call) -> list[Share]:
    """Neighbours of one hue are drawn as one block."""
    cost = {decision.key: decision.cost for decision in call.decisions}
    blocks: list[Share] = []
    for item in call.items:
        block = Share(cost[item.key], hue_of(item.kind, item.provenance))
        if blocks and blocks[-1].hue == block.hue:
            block = block._replace(size=block.size + blocks.pop().size)
        blocks.append(block)
    return blocks


def _columns(
    calls: Sequence[Call], place_of: Callable[[Call], float], room: float
) -> list[Rectangle]:
    """A column for each call, which rises at most `room` from the line that `place_of` gives."""
    scale = room / max([1, *(call.tokens for call in calls)])
    shapes = []
    for number, call in enumerate(calls):
        width, top = WIDTH / len(calls), place_of(call)
        for block in _call_blocks(call):
            top -= block.size * scale
            shape = _shape(block, number * width, top, width, 0)
            shapes.append(shape._replace(y=top, height=block.size * scale, look="flat"))
    return shapes


def _calls(outcome: RunOutcome) -> list[Rectangle]:
    return _columns(outcome.frames, lambda _: HEIGHT, HEIGHT)


def _agents(outcome: RunOutcome) -> list[Rectangle]:
    """The main agent's calls stand above a line, and its sub-agents' below."""
    line = HEIGHT / 2 - 3
    calls = _columns(outcome.frames, lambda call: line if call.agent == MAIN else HEIGHT, line)
    return [*calls, Rectangle(0, line + 2, WIDTH, 2, "ink")]


def _cached(outcome: RunOutcome) -> Iterator[Rectangle]:
    """A row for each call. What was read from the cache is pale."""
    calls = outcome.frames
    scale = WIDTH / max([1, *(call.tokens for call in calls)])
    for number, call in enumerate(calls):
        height = HEIGHT / len(calls)
        for shape in _row(_call_blocks(call), 0, number * height, 1, height):
            cached = min(max(call.cached - shape.x, 0), shape.width)
            for look, start, size in (("pale", 0, cached), ("flat", cached, shape.width - cached)):
                yield shape._replace(x=(shape.x + start) * scale, width=size * scale, look=look)


def _tasks(outcome: RunOutcome) -> Iterator[Rectangle]:
    results = outcome.evaluation.results
    return _as_grid([Share(1, "", "right" if each.passed else "wrong") for each in results])


def _messages(outcome: TrimOutcome) -> Iterator[Rectangle]:
    def hue(role: str, kind: str) -> str:
        by_kind = {"call": "tools", "result": "results", "media": "documents"}
        return by_kind.get(kind) or {"user": "user", "assistant": "model"}.get(role, "instructions")

    blocks = [
        Share(part.cost, hue(entry.role, part.kind), "flat")
        for entry in outcome.messages
        for part in entry.parts
    ]
    return _as_text(blocks, lines=9)


_LAYOUTS: dict[str, dict[str, Callable[[Any], Iterable[Rectangle]]]] = {
    "packer": {
        "rows": _rows,
        "bar": _bar,
        "chat": _chat,
        "words": _words,
        "text": _text,
        "heights": _heights,
        "lifetimes": _lifetimes,
        "documents": _documents,
        "steps": _steps,
        "tiles": _tiles,
    },
    "replay": {"calls": _calls, "cached": _cached, "agents": _agents, "tasks": _tasks},
    "transcript": {"messages": _messages},
}
"""By the kind of widget. The first of each is for a stage that names none."""


def thumbnail(lesson: Outline, layout: str) -> list[Rectangle]:
    layouts = _LAYOUTS[lesson.kind.name]
    draw = layouts.get(layout.removeprefix("solved ")) or next(iter(layouts.values()))
    scenario = lesson.solved if layout.startswith("solved ") else lesson.scenario
    shapes = draw(lesson.kind.outcome(scenario))
    return [shape for shape in shapes if min(shape.width, shape.height) >= 0.3]
