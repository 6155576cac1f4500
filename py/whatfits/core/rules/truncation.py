"""What happens when nobody chooses. These are here to be compared with the builder.

They know nothing of priority or of what is required, so they never fail, and never warn.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, get_args

from whatfits.core.builder import ContextBuilder
from whatfits.core.items import ContextBudget, ContextItem, Decision, Selection
from whatfits.core.text.shorten import longest_part, most_that_fit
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

    def within(room: int) -> Selection:
        kept, decided = _cut(screened.items, room, cut, builder)
        used = max(sum(decided[item.key].cost for item in kept), builder.joined_cost(kept))
        return Selection(kept, kept, screened.account_for_all(decided), used, budget)

    usable = budget.usable_input_tokens
    if (selection := within(usable)).used_tokens <= usable:
        return selection
    # This counter charges more for the joined prompt than for its parts, so they get less room.
    return within(most_that_fit(usable, lambda room: within(room).used_tokens, usable))


def _cut(
    items: list[ContextItem], room: int, cut: Truncation, builder: ContextBuilder
) -> tuple[tuple[ContextItem, ...], dict[str, Decision]]:
    direction = 1 if cut == "back" else -1
    kept: list[ContextItem] = []
    decided: dict[str, Decision] = {}
    is_past_cut = room == 0
    for item in items[::direction]:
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
                kept.append(part)
                decision = Decision(item.key, "kept", size, "shortened", room - size, str(cost))
        decided[item.key] = decision
    return tuple(kept[::direction]), decided


def _part(
    item: ContextItem, room: int, builder: ContextBuilder, *, from_end: bool
) -> ContextItem | None:
    def cost(text: str) -> int:
        return builder.cost(replace(item, content=text))

    text = longest_part(item.content, cost, room, from_end=from_end)
    return replace(item, content=text) if text.strip() else None
