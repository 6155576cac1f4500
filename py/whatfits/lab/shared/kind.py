"""All that a lesson, its checks and its pages know of a kind of widget."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from whatfits.inputs.fields import Field

S = TypeVar("S")
"""A kind's scenario: a frozen dataclass with a field for each setting."""


LOOKING = ("tab", "adds", "picture")
"""What any variation may say about the view. These change nothing in the scenario."""


class Goal(NamedTuple):
    name: str
    subject: object
    is_met: bool


class Challenge(Protocol):
    """A goal to reach with the controls alone."""

    @property
    def start(self) -> Mapping[str, Any]: ...

    @property
    def may_change(self) -> Sequence[str]: ...

    def check(self, start: Any) -> None:
        """Raise InputError for a name that the scenario does not have."""

    def forbidden_changes(self, start: Any, now: Any) -> Iterator[str]: ...

    def goals(self, start: Any, outcome: Any) -> list[Goal]: ...


class Typed(NamedTuple):
    """A value for the control of this name, in the row at this position if there is one."""

    name: str
    value: object
    row: int | None = None


def typed_settings(kind: "WidgetKind[S]", start: S, end: S) -> Iterator[Typed]:
    for name in kind.settings:
        if getattr(start, name) != getattr(end, name):
            yield Typed(name, getattr(end, name))


@dataclass(frozen=True)
class WidgetKind(Generic[S]):
    name: str
    settings: Mapping[str, Field]
    tabs: Sequence[str]
    challenge_goals: Mapping[str, Field]
    """What a lesson's challenge may ask for."""
    load: Callable[[bytes | str], S]
    dump: Callable[[S], str]
    vary: Callable[[S, Mapping[str, Any]], S]
    outcome: Callable[[S], Any]
    challenge: Callable[..., Challenge]
    locks: Sequence[str] = ("window", "settings")
    """What an embed can lock."""
    parts: Sequence[str] = ("answer",)
    """What a lesson can hold back, besides settings and tabs."""
    stops_ahead: tuple[int, int] = (12, 0)
    """The most sizes of WINDOW that the build draws: at a stage's start, and after a button."""
    pictures: Sequence[str] = ()
    """Each is a template in its `pictures` folder."""
    lesson_options: Mapping[str, Field] = field(default_factory=dict)
    """What a lesson's [widget] table may set, besides `settings` and `tabs`."""
    lesson_defaults: Mapping[str, Any] = field(default_factory=dict)
    """For what that table leaves out, where WidgetConfig's defaults do not suit."""
    typing: Callable[["WidgetKind[S]", S, S], Iterator[Typed]] = typed_settings
    """What a person types to get from one scenario to another."""
