"""What a person has chosen on the transcript page. None of it is ever stored."""

from dataclasses import dataclass

from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Choice, Flag, Number, Whole
from whatfits.lab.shared.counting import COUNTER_NAMES
from whatfits.lab.shared.editor import Editor
from whatfits.lab.shared.prices import PRICES
from whatfits.lab.shared.settings import MAX_WINDOW, setting, settings_of

ORDERS = ("in_order", "largest", "changed")


_PRICE = Number(0, 10_000)


@dataclass(frozen=True)
class Fitting:
    window: int
    reserve: int = setting(Whole(0, MAX_WINDOW), 0)
    counter: str = setting(Choice(COUNTER_NAMES), "script")
    order: str = setting(Choice(ORDERS), ORDERS[0])
    stable: bool = setting(Flag(), False)
    input_price: float = setting(_PRICE, PRICES.plain)
    write_price: float = setting(Number(0, 100), PRICES.terms.write_price)
    read_price: float = setting(Number(0, 100), PRICES.terms.read_price)
    """Both are multiples of the input's price."""
    call: int = 0
    """Which call is compared with the one before it. 0 leaves the choice to the page."""
    conversation: int = 1
    """Which of the file's conversations is open, from 1."""
    pins: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        if self.reserve >= self.window:
            raise InputError("no_room", reserve=self.reserve, window=self.window)

    @property
    def usable(self) -> int:
        return self.window - self.reserve


def editor_for(start: Fitting, conversations: int, calls: int) -> Editor[Fitting]:
    counted = {"conversation": Whole(1, conversations), "call": Whole(2, calls)}
    return Editor({**settings_of(Fitting), **counted}, repr, start)
