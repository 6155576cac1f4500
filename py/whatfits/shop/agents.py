"""An agent is its code and three settings. The built-in ones differ in `fit` and `guard`."""

from dataclasses import dataclass, field
from typing import Any

from whatfits.shop import pieces
from whatfits.shop.world import PARAMETERS, tool

WINDOW = 1024
SYSTEM = "You are a shop's support agent. Always use a tool, then answer in one short sentence."
DESCRIPTIONS = {
    "get_order": "Get the item in an order.",
    "track_parcel": "Find where a parcel is now.",
    "read_help": "Answer any question about prices or policy."
    " Topics: returns, warranty, delivery, assembly, cleaning.",
    "change_address": "Change an order's address.",
    "cancel_order": "Cancel an order.",
}
POLICIES = ("send_everything", "drop_oldest", "reference")
"""The agents that the scoreboard sets beside the learner's."""
_PIECES = {
    "starter": (pieces.DROP_OLDEST, pieces.NO_GUARD, pieces.DROPPING),
    "send_everything": (pieces.SEND_EVERYTHING, pieces.GUARD),
    "drop_oldest": (pieces.DROP_OLDEST, pieces.GUARD, pieces.DROPPING),
    "reference": (pieces.SHORTEN, pieces.GUARD, pieces.DROPPING),
}
BUILT_IN = tuple(_PIECES)


@dataclass(frozen=True)
class SupportAgent:
    code: str
    """It defines `respond(history)`, and can use WINDOW, SYSTEM, TOOLS, `chat` and `shop`."""
    window: int = WINDOW
    """The most tokens that a prompt may have, by the model's own count."""
    system: str = SYSTEM
    descriptions: dict[str, str] = field(default_factory=DESCRIPTIONS.copy)
    """Of each tool that the model is offered, by name."""

    def __post_init__(self) -> None:
        if type(self.window) is not int or self.window < 1:
            raise ValueError(f"WINDOW must be a whole number above 0, not {self.window!r}.")
        for name in self.descriptions:
            if name not in PARAMETERS:
                raise ValueError(f"The shop has no tool called {name!r}.")
        texts = (self.code, self.system, *self.descriptions.values())
        if not all(isinstance(each, str) for each in texts):
            raise TypeError("The code, the system prompt and each description must be text.")

    @property
    def tools(self) -> list[dict[str, Any]]:
        return [tool(name, description) for name, description in self.descriptions.items()]


def code_of(*chosen: str) -> str:
    """The loop, under the functions that it calls, with their imports at the top."""
    names, functions = [], []
    for piece in (*chosen, pieces.LOOP):
        head, keyword, rest = piece.partition("def ")
        names += head.partition("from whatfits import ")[2].split()
        functions.append(keyword + rest)
    library = f"from whatfits import {', '.join(sorted(names))}\n" if names else ""
    return "\n\n".join([f"import json\n{library}", *functions])


def built_in(name: str) -> SupportAgent:
    """The "starter" that a learner begins with, or one of POLICIES."""
    if name not in _PIECES:
        raise ValueError(f"There is no agent called {name!r}. Choose from {', '.join(_PIECES)}.")
    return SupportAgent(code_of(*_PIECES[name]))
