"""Edits to a scenario's items: their fields, their order, and which there are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from whatfits.core.items import ContextItem
from whatfits.lab.packer.kind import KIND
from whatfits.lab.packer.scenario import ITEM_FIELDS, Scenario
from whatfits.lab.shared.editor import Editor, Place, State


class ItemEditor(Editor[Scenario]):
    def __init__(self, start: Scenario) -> None:
        self._new_rows = count(len(start.items))
        super().__init__(KIND.settings, KIND.dump, start)

    def set(self, place: Place, value: object, gesture: int | None = None) -> None:
        state = self.state
        if place.row is not None and place.row not in state.rows:
            if place.row >= len(self.start.items):
                return
            # The page was drawn from the starting scenario, and this row was edited before a
            # saved one without it had loaded. Bring it back, so that the typing is not lost.
            state = _with_item(state, place.row, self.start.items[place.row])
        self._set_in(state, place, value, gesture)

    def add(self) -> int:
        row = next(self._new_rows)
        self._commit(_with_item(self.state, row, ContextItem("item", "", "evidence", 50)))
        return row

    def delete(self, row: int) -> None:
        self._rearrange([each for each in self.state.rows if each != row])

    def move(self, row: int, position: int) -> None:
        rows = [each for each in self.state.rows if each != row]
        rows.insert(max(0, position), row)
        self._rearrange(rows)

    def reorder(self, scenario: Scenario) -> None:
        """Take a scenario that has the same items in another order."""
        state = self.state
        rows = {item.key: row for item, row in zip(state.scenario.items, state.rows, strict=True)}
        self._commit(
            replace(state, scenario=scenario, rows=(*(rows[i.key] for i in scenario.items),))
        )

    def restore(self, scenario: Scenario, rows: Sequence[int] | None = None) -> None:
        super().restore(scenario)
        if rows is not None:
            self.state = State(scenario, tuple(rows))
            self._new_rows = count(max([len(self.start.items), *rows]) + 1)

    def _opened(self, scenario: Scenario) -> State[Scenario]:
        # An item of the starting scenario keeps its number, which the drawn page already holds.
        known = {item.key: row for row, item in enumerate(self.start.items)}
        rows = [known[i.key] if i.key in known else next(self._new_rows) for i in scenario.items]
        return State(scenario, tuple(rows))

    def _changed(self, state: State[Scenario], place: Place, value: object) -> Scenario:
        if place.row is None:
            return super()._changed(state, place, value)
        items = list(state.scenario.items)
        index = state.rows.index(place.row)
        items[index] = replace(items[index], **{place.name: ITEM_FIELDS[place.name].read(value)})
        return replace(state.scenario, items=tuple(items))

    def _rearrange(self, rows: list[int]) -> None:
        state = self.state
        items = dict(zip(state.rows, state.scenario.items, strict=True))
        scenario = replace(state.scenario, items=tuple(items[row] for row in rows))
        refusals = {
            at: each for at, each in state.refusals.items() if at.row is None or at.row in rows
        }
        self._commit(State(scenario, tuple(rows), refusals, state.is_challenged))


def _with_item(state: State[Scenario], row: int, item: ContextItem) -> State[Scenario]:
    taken = {each.key for each in state.scenario.items}
    key, numbers = item.key, count(2)
    while key in taken:
        key = f"{item.key}{next(numbers)}"
    items = (*state.scenario.items, replace(item, key=key))
    return replace(state, scenario=replace(state.scenario, items=items), rows=(*state.rows, row))
