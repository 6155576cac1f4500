"""What happens when nobody chooses. These are here to be compared with the builder.

They know nothing of priority or of what is required, so they never fail, and never warn.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, get_args

from whatfits.core.builder import ContextBuilder
from whatfits.core.items import ContextBudget, ContextItem, Decision, Selection
from whatfits.core.text.shorten import longest_part
from whatfits.validation import check_choice, check_type

Truncation = Literal["front", "back", "oldest"]


def truncate(
    items: Iterable[ContextItem],
    budget: ContextBudget,
    cut: Truncation,
    builder: ContextBuilder | None = None,
) -> Selection:
    """Cut text off the "front" or the "back" of the list, or drop whole items, "oldest" first.

    The list is read as a conversation, oldest first. `builder` lends its counter and its rules.
    """
    check_choice("cut", cut, get_args(Truncation))
    builder = builder or ContextBuilder()
    check_type("builder", builder, ContextBuilder)
    screened = builder.screen(items, budget)
    direction = 1 if cut == "back" else -1
    room = budget.usable_input_tokens
    kept: list[ContextItem] = []
    decided: dict[str, Decision] = {}
    is_past_cut = False
    for item in screened.items[::direction]:
        cost = builder.cost(item)
        decision = Decision(item.key, "dropped", cost, "truncated")
        if not is_past_cut and cost <= room:
            room -= cost
            kept.append(item)
            decision = Decision(item.key, "kept", cost, "fits", room)
        elif not is_past_cut:
            is_past_cut = True
            if cut != "oldest" and (part := _part(item, room, builder, from_end=cut == "front")):
                size = builder.cost(part)
                room -= size
                kept.append(part)
                decision = Decision(item.key, "kept", size, "shortened", room, str(cost))
        decided[item.key] = decision

    in_order = tuple(kept[::direction])
    used = budget.usable_input_tokens - room
    return Selection(in_order, in_order, screened.account_for_all(decided), used, budget)


def _part(
    item: ContextItem, room: int, builder: ContextBuilder, *, from_end: bool
) -> ContextItem | None:
    def cost(text: str) -> int:
        return builder.cost(replace(item, content=text))

    text = longest_part(item.content, cost, room, from_end=from_end)
    return replace(item, content=text) if text.strip() else None
