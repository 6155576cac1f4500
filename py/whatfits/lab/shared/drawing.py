"""The result of a learner's function, as plain data that a widget can draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

FAILURES = ("raised", "unusable", "stopped", "uncalled")
"""The function raised an error, gave nothing to draw, never finished, or was never called."""
LONGEST_REMARK = 300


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
    sent: Mapping[str, str] = field(default_factory=dict)
    """By an item's key, the text that the function sends in place of the item's own."""
    is_stand_in: bool = False
    """Whether the library's picture stands in, because the function is running or has failed."""
    failure: str = ""
    """One of FAILURES, where the function could not be drawn."""

    @property
    def state(self) -> str:
        return "failed" if self.failure else "running" if self.is_stand_in else "yours"


def failed(failure: str, remark: str = "") -> Drawing:
    return Drawing(remark=remark, is_stand_in=True, failure=failure)


def read_drawing(data: object) -> Drawing:
    """Learner code can send anything at all, so take only what has the right shape."""
    members = data if isinstance(data, dict) else {}

    def member(name: str, kind: type, default: object) -> Any:
        return members[name] if isinstance(members.get(name), kind) else default

    remark = member("remark", str, "")[:LONGEST_REMARK]
    if members.get("failure") in FAILURES:
        return failed(members["failure"], remark)
    kept, runs, sent = (
        member("kept", list, None),
        member("runs", dict, None),
        member("sent", dict, {}),
    )
    if (kept is None and runs is None) or not isinstance(members.get("prompt"), str | None):
        return failed("unusable")
    if not all(isinstance(text, str) for text in (*(kept or ()), *sent.values())):
        return failed("unusable")
    return Drawing(
        kept or [],
        {k: n for k, n in member("costs", dict, {}).items() if type(n) is int and 0 <= n < 10**9},
        members.get("prompt"),
        remark,
        member("is_ordered", bool, False),
        runs,
        sent,
    )
