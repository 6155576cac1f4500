"""Text that is no transcript can still be packed: its paragraphs become the playground's items."""

import re

from whatfits.core.counters import count_by_script
from whatfits.core.items import ContextItem
from whatfits.inputs.fields import Text
from whatfits.lab.packer.scenario import Scenario, check_item_count
from whatfits.lab.shared.settings import MAX_WINDOW


def paragraphs(text: str) -> list[str]:
    """Split a text at its blank lines. If it has none, each line is a paragraph."""
    text = "\n".join(text.strip().splitlines())
    pieces = re.split(r"\n\s*\n", text)
    return [each.strip() for each in (pieces if len(pieces) > 1 else text.split("\n"))]


def as_scenario(texts: list[str]) -> Scenario:
    check_item_count(len(texts))
    digits = len(str(len(texts)))  # Equal priorities are chosen in the order of their keys.
    items = tuple(
        ContextItem(f"text-{n:0{digits}}", Text().read(text), "evidence", 50, provenance="user")
        for n, text in enumerate(texts, start=1)
    )
    costs = [count_by_script(item.content) for item in items]
    return Scenario(min(max(sum(costs) // 2, *costs), MAX_WINDOW), items, counter="script")
