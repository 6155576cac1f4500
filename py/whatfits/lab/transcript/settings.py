"""What a person has chosen on the transcript page. None of it is ever stored."""

from dataclasses import dataclass

from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Choice, Whole
from whatfits.lab.shared.counting import COUNTER_NAMES
from whatfits.lab.shared.editor import Editor
from whatfits.lab.shared.settings import MAX_WINDOW, setting, settings_of

ORDERS = ("in_order", "largest", "changed")


@dataclass(frozen=True)
class Fitting:
    window: int
    reserve: int = setting(Whole(0, MAX_WINDOW), 0)
    counter: str = setting(Choice(COUNTER_NAMES), "script")
    order: str = setting(Choice(ORDERS), ORDERS[0])
    conversation: int = 1
    """Which of the file's conversations is open, from 1."""
    pins: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        if self.reserve >= self.window:
            raise InputError("no_room", reserve=self.reserve, window=self.window)

    @property
    def usable(self) -> int:
        return self.window - self.reserve


def editor_for(start: Fitting, conversations: int) -> Editor[Fitting]:
    settings = {**settings_of(Fitting), "conversation": Whole(1, conversations)}
    return Editor(settings, repr, start)
