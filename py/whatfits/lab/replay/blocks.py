"""A call's items as blocks: what sort of thing each is, and what to call it."""

import re
from collections.abc import Iterable, Mapping

from whatfits.core.items import ContextItem
from whatfits.core.replay.results import Call
from whatfits.lab.shared.picture import Block, lay_out
from whatfits.lab.shared.strings import Strings

THINNEST = 1 / 60
"""A share of the whole width. Thinner neighbours of one sort are drawn as one block."""

_BY_PROVENANCE = {"tool": "result", "cleared": "pointer", "user": "goal"}
_BY_KEY = ("summary", "report", "manifest", "checkpoint", "clock")
_BY_KIND = {
    "instructions": "instructions",
    "tools": "tools",
    "request": "goal",
    "reminder": "goal",
    "evidence": "document",
}
HUE_OF_SORT = {
    "instructions": "instructions",
    "clock": "instructions",
    "tools": "tools",
    "goal": "user",
    **dict.fromkeys(("result", "pointer"), "results"),
    **dict.fromkeys(("document", "manifest"), "documents"),
    **dict.fromkeys(("message", "summary", "report", "checkpoint", "other"), "model"),
}
_NUMBERED_KEY = re.compile(r"(step|report) (\d+)|doc:(more)(\d+)")
_KEY_WITH_A_NOTE = re.compile(r"(.+) \((was|fetched)\)")


def sort_of(item: ContextItem) -> str:
    """The sort of thing that an item is, which gives its colour and its word in the legend."""
    if item.key.startswith("step "):
        return _BY_PROVENANCE.get(item.provenance, "message")
    first_word = item.key.partition(" ")[0].rstrip("+")
    return first_word if first_word in _BY_KEY else _BY_KIND.get(item.kind, "other")


def blocks_of(call: Call, scale: int, *, dropped: bool = False) -> list[Block]:
    """The call's window, or else what was dropped from it."""
    decisions = {each.key: each for each in call.decisions}
    items: Iterable[ContextItem] = call.items
    if dropped:
        items = (item for item in call.candidates if decisions[item.key].status == "dropped")
    blocks = (Block(sort_of(item), decisions[item.key].cost, item.key) for item in items)
    return lay_out(blocks, THINNEST * scale)


def name_of(key: str, t: Strings, own: Mapping[str, str]) -> str:
    """A key in the reader's language. `own` has the lesson's names."""
    if key in own:
        return own[key]
    if noted := _KEY_WITH_A_NOTE.fullmatch(key):
        return t(f"key.{noted[2]}", name=name_of(noted[1], t, own))
    if numbered := _NUMBERED_KEY.fullmatch(key):
        family, number = filter(None, numbered.groups())
        return t(f"key.{family}", n=number)
    plain = key.removeprefix("tool:").removeprefix("doc:")
    return t.messages.get(f"key.plain.{key}", plain)


def named(block: Block, t: Strings, own: Mapping[str, str]) -> Block:
    """Where "step 12" does not fit, "12" will do, since the legend says what it is."""
    name = name_of(block.key, t, own) if block.items == 1 else t(f"sort.{block.look}")
    number = re.search(r"\d+", name)
    return block._replace(name=name, short_name=number[0] if number else "")
