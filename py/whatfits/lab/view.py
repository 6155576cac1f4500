"""What the widget's templates see: the state and its outcome, ready to be written out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from whatfits.core.items import ContextItem
from whatfits.core.ordering import KINDS
from whatfits.core.selection import Decision
from whatfits.lab.editor import Draft, Editor, Place
from whatfits.lab.packing import Outcome
from whatfits.lab.picture import Picture, lay_out
from whatfits.lab.scenario import ITEM_FIELDS, SETTINGS
from whatfits.lab.script import as_script
from whatfits.lab.strings import Strings
from whatfits.lab.sweep import Sweep

ROWS_PER_PAGE = 20
# A browser lays out all the text that it is given, so the longest texts are shown in part.
LONGEST_EDITABLE = 100_000
LONGEST_SHOWN = 20_000
SOURCES = ("application", "user", "tool", "retrieval", "memory", "summary", "model")


class Notice(NamedTuple):
    text: str
    is_problem: bool = False


class Control(NamedTuple):
    id: str
    name: str
    value: object
    problem: str


class Row(NamedTuple):
    id: str
    number: int
    item: ContextItem
    decision: Decision
    drafts: dict[str, Draft]


def element_id(widget_id: str, name: str, row: int | None = None) -> str:
    return f"{widget_id}-{name}" if row is None else f"{widget_id}-{row}-{name}"


def page_count(items: int) -> int:
    return max(1, -(-items // ROWS_PER_PAGE))


@dataclass
class View:
    id: str
    t: Strings
    editor: Editor
    outcome: Outcome
    tab: str
    page: int
    slider_end: int
    sweep: Sweep | None
    notice: Notice | None

    fields = SETTINGS
    item_fields = ITEM_FIELDS
    kinds = KINDS
    sources = SOURCES
    longest_editable = LONGEST_EDITABLE
    longest_shown = LONGEST_SHOWN

    @cached_property
    def unit(self) -> str:
        return "words" if self.outcome.scenario.counter == "words" else "tokens"

    @property
    def picture(self) -> Picture:
        return lay_out(self.outcome)

    @property
    def script(self) -> str:
        return as_script(self.outcome.scenario)

    @property
    def pages(self) -> int:
        return page_count(len(self.outcome.decisions))

    @property
    def shown(self) -> range:
        """The positions of the items on this page."""
        first = self.page * ROWS_PER_PAGE
        return range(first, min(first + ROWS_PER_PAGE, len(self.outcome.decisions)))

    def drafts(self, row: int | None = None) -> dict[str, Draft]:
        return {at.name: each for at, each in self.editor.state.drafts.items() if at.row == row}

    def setting(self, name: str) -> Control:
        return self._control(Place(name), self.outcome.scenario)

    def controls(self, row: Row) -> dict[str, Control]:
        return {name: self._control(Place(name, row.number), row.item) for name in ITEM_FIELDS}

    @property
    def other_settings(self) -> list[object]:
        """Everything that the settings below WINDOW show."""
        return [getattr(self.outcome.scenario, name) for name in SETTINGS if name != "window"]

    @property
    def tab_inputs(self) -> object:
        """Everything that the open tab shows."""
        outcome = self.outcome
        if self.tab == "prompt":
            return outcome.prompt_items, outcome.shortfall > 0, outcome.scenario.count_wrappers
        return object()  # Equal to nothing: the other tabs show every change.

    def rows(self) -> Iterator[Row]:
        for index in self.shown:
            number = self.editor.state.rows[index]
            item, decision = self.outcome.scenario.items[index], self.outcome.decisions[index]
            yield Row(f"{self.id}-{number}", number, item, decision, self.drafts(number))

    def amount(self, size: int) -> str:
        return self.t(f"unit.{self.unit}", n=size)

    @cached_property
    def summary(self) -> str:
        """The picture in a sentence, for a screen reader."""
        outcome = self.outcome
        if outcome.shortfall:
            return self.t("picture.short", amount=self.amount(outcome.shortfall))
        return self.t(
            "picture.summary",
            kept=len(outcome.inside),
            dropped=len(outcome.dropped),
            used=outcome.used,
            usable=self.amount(outcome.usable),
        )

    def why(self, decision: Decision) -> str:
        values = {"cost": decision.cost, "left": decision.left, "detail": decision.detail}
        return self.t(f"why.{decision.cause}", **values)

    def _control(self, place: Place, owner: object) -> Control:
        control_id = element_id(self.id, *place)
        if draft := self.editor.state.drafts.get(place):
            return Control(control_id, place.name, draft.value, self.t.explain(draft.error))
        value = getattr(owner, place.name)
        shown = "\n".join(value) if isinstance(value, tuple) else value
        return Control(control_id, place.name, shown, "")
