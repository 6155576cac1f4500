"""The result of a learner's function, as plain data that a widget can draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Drawing:
    kept: Sequence[str] = ()
    """The keys of the items that are in the window."""
    costs: Mapping[str, int] = field(default_factory=dict)
    """Where the function does the counting."""
    prompt: str | None = None
    """Where the function writes the prompt."""
    remark: str = ""
    """What the function returned or raised, where the picture cannot show that."""
    is_ordered: bool = False
    """Whether `kept` is also the prompt's order."""
    runs: Mapping[str, Any] | None = None
    """Where the function takes part in a replay. See replay/recording.py."""
    is_stand_in: bool = False
    """Whether the function has yet to answer, so that this is not its work."""


def read_drawing(data: object) -> Drawing:
    """Learner code can send anything at all, so take only what has the right shape."""
    members = data if isinstance(data, dict) else {}

    def member(name: str, kind: type, default: object) -> Any:
        return members[name] if isinstance(members.get(name), kind) else default

    return Drawing(
        [key for key in member("kept", list, []) if isinstance(key, str)],
        {k: n for k, n in member("costs", dict, {}).items() if type(n) is int and 0 <= n < 10**9},
        member("prompt", str, None),
        member("remark", str, "")[:300],
        member("is_ordered", bool, False),
        member("runs", dict, None),
    )
