"""A call's window as blocks: what sort of thing each is, where it lies, and what to call it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from whatfits.core.items import ContextItem
from whatfits.core.replay.results import MAIN, Call
from whatfits.core.replay.script import Script
from whatfits.lab.shared.strings import Strings

THINNEST = 1 / 60
"""Of the whole width. Neighbours of one sort that are thinner are drawn as one block."""

_BY_KIND = {
    "instructions": "instructions",
    "tools": "tools",
    "request": "goal",
    "reminder": "goal",
    "evidence": "document",
}
_BY_KEY = ("summary", "report", "manifest", "checkpoint", "clock")
_NUMBERED = re.compile(r"(step|report) (\d+)|doc:(more)(\d+)")
_REMARKED = re.compile(r"(.+) \((was|fetched)\)")


class SortedBlock(NamedTuple):
    sort: str
    key: str
    """Of its first item."""
    items: int
    start: int
    cost: int


class Sorter:
    """Goes by key, kind and text, which is all that a learner's run is sent back with."""

    def __init__(self, script: Script) -> None:
        steps = enumerate(script.steps, start=1)
        self._spoken = {f"step {n}" for n, step in steps if step.role != "tool"}

    def sort(self, item: ContextItem) -> str:
        if item.key in self._spoken:
            return "message"
        if item.key.startswith("step "):
            return "pointer" if item.content.endswith("to read it]") else "result"
        first_word = item.key.partition(" ")[0].rstrip("+")
        return first_word if first_word in _BY_KEY else _BY_KIND.get(item.kind, "other")

    def inside(self, call: Call, scale: int) -> list[SortedBlock]:
        return list(self._blocks(call, call.items, scale))

    def outside(self, call: Call, scale: int) -> list[SortedBlock]:
        decided = zip(call.candidates, call.decisions, strict=True)
        return list(self._blocks(call, (i for i, d in decided if d.status == "dropped"), scale))

    def _blocks(
        self, call: Call, items: Iterable[ContextItem], scale: int
    ) -> Iterator[SortedBlock]:
        cost = {decision.key: decision.cost for decision in call.decisions}

        def run_of(item: ContextItem) -> tuple[str, str]:
            return self.sort(item), "" if cost[item.key] < THINNEST * scale else item.key

        start = 0
        for (sort, _), group in groupby(items, run_of):
            keys = [item.key for item in group]
            size = sum(cost[key] for key in keys)
            yield SortedBlock(sort, keys[0], len(keys), start, size)
            start += size


def sizes_by_sort(blocks: Iterable[SortedBlock]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for block in blocks:
        sizes[block.sort] = sizes.get(block.sort, 0) + block.cost
    return sizes


def name_of(key: str, t: Strings, own: Mapping[str, str]) -> str:
    """A key in the reader's language. `own` has the lesson's names."""
    if key in own:
        return own[key]
    if remarked := _REMARKED.fullmatch(key):
        return t(f"key.{remarked[2]}", name=name_of(remarked[1], t, own))
    if numbered := _NUMBERED.fullmatch(key):
        family, number = filter(None, numbered.groups())
        return t(f"key.{family}", n=number)
    plain = key.removeprefix("tool:").removeprefix("doc:")
    return t.messages.get(f"key.plain.{key}", plain)


def agent_name(agent: str, t: Strings) -> str:
    return t("agent.main") if agent == MAIN else t("agent.sub", n=agent.removeprefix("sub-"))


def width_of(label: str) -> float:
    """In ems, and on the wide side: a block shows its label whole, or not at all."""
    widths = (0.42 if each in "fijlrt " else 0.68 if each.isascii() else 1 for each in label)
    return round(sum(widths) + 0.3, 1)
