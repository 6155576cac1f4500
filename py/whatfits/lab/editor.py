"""Edits to a scenario, with undo. A value that cannot be used waits as a draft, with its reason."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from whatfits.core.items import ContextItem
from whatfits.lab.scenario import ITEM_FIELDS, SETTINGS, Scenario
from whatfits.lab.scenario_file import dump_scenario
from whatfits.lab.strings import InputError

UNDO_DEPTH = 200


class Place(NamedTuple):
    """A setting, or with `row` a field of that row's item."""

    name: str
    row: int | None = None


class Draft(NamedTuple):
    value: object
    error: InputError


@dataclass(frozen=True)
class State:
    scenario: Scenario
    rows: tuple[int, ...]
    """A lasting number for each item. The key cannot serve, because it is edited too."""
    drafts: Mapping[Place, Draft] = field(default_factory=dict)


class Editor:
    def __init__(self, start: Scenario) -> None:
        self.start = start
        self._new_rows = count(len(start.items))
        self._past: list[State] = []
        self._future: list[State] = []
        self._gesture: Hashable = None
        self.state = State(start, tuple(range(len(start.items))))
        self.text = dump_scenario(start)
        """The scenario as it would be stored."""

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def set(self, place: Place, value: object, gesture: int | None = None) -> None:
        """Set a value. The edits of one gesture, such as a drag, are undone together."""
        state = self.state
        if place.row is not None and place.row not in state.rows:
            if place.row >= len(self.start.items):
                return
            # The page was drawn from the starting scenario, and this row was edited before a
            # saved one without it had loaded. Bring it back, so that the typing is not lost.
            state = self._with_item(state, place.row, self.start.items[place.row])
        together = None if gesture is None else (place, gesture)
        try:
            self._commit(_with_value(state, place, value), together)
        except InputError as error:
            drafts = {**state.drafts, place: Draft(value, error.with_traceback(None))}
            self._commit(replace(state, drafts=drafts), together)

    def set_all(self, scenario: Scenario) -> None:
        """Take the settings of a scenario that has the same items."""
        self._commit(replace(self.state, scenario=scenario))

    def add(self) -> int:
        row = next(self._new_rows)
        self._commit(self._with_item(self.state, row, ContextItem("item", "", "evidence", 50)))
        return row

    def delete(self, row: int) -> None:
        self._rearrange([each for each in self.state.rows if each != row])

    def move(self, row: int, position: int) -> None:
        rows = [each for each in self.state.rows if each != row]
        rows.insert(max(0, position), row)
        self._rearrange(rows)

    def open(self, scenario: Scenario) -> None:
        # An item of the starting scenario keeps its number, which the drawn page already holds.
        known = {item.key: row for row, item in enumerate(self.start.items)}
        rows = [known[i.key] if i.key in known else next(self._new_rows) for i in scenario.items]
        self._commit(State(scenario, tuple(rows)))

    def restore(self, scenario: Scenario, rows: Sequence[int] | None = None) -> None:
        """Carry on from earlier work. `rows` are the numbers in a page that is already drawn."""
        self.open(scenario)
        self._past.clear()
        if rows is not None:
            self.state = State(scenario, tuple(rows))
            self._new_rows = count(max([len(self.start.items), *rows]) + 1)

    def undo(self) -> None:
        self._travel(self._past, self._future.append)

    def redo(self) -> None:
        self._travel(self._future, self._past.append)

    def _travel(self, states: list[State], leave_behind: Callable[[State], None]) -> None:
        if states:
            leave_behind(self.state)
            self.state, self._gesture = states.pop(), None
            self.text = dump_scenario(self.state.scenario)

    def _rearrange(self, rows: list[int]) -> None:
        state = self.state
        items = dict(zip(state.rows, state.scenario.items, strict=True))
        scenario = replace(state.scenario, items=tuple(items[row] for row in rows))
        drafts = {at: each for at, each in state.drafts.items() if at.row is None or at.row in rows}
        self._commit(State(scenario, tuple(rows), drafts))

    @staticmethod
    def _with_item(state: State, row: int, item: ContextItem) -> State:
        taken = {each.key for each in state.scenario.items}
        key, numbers = item.key, count(2)
        while key in taken:
            key = f"{item.key}{next(numbers)}"
        items = (*state.scenario.items, replace(item, key=key))
        return State(replace(state.scenario, items=items), (*state.rows, row), state.drafts)

    def _commit(self, state: State, gesture: Hashable = None) -> None:
        state = _retry_drafts(state)
        if state == self.state:
            return
        self.text = dump_scenario(state.scenario)  # First, because it can refuse.
        if gesture is None or gesture != self._gesture:
            self._past = [*self._past[1 - UNDO_DEPTH :], self.state]
        self.state, self._gesture, self._future = state, gesture, []


def _with_value(state: State, place: Place, value: object) -> State:
    scenario = state.scenario
    if place.row is None:
        scenario = replace(scenario, **{place.name: SETTINGS[place.name].read(value)})
    else:
        items = list(scenario.items)
        index = state.rows.index(place.row)
        items[index] = replace(items[index], **{place.name: ITEM_FIELDS[place.name].read(value)})
        scenario = replace(scenario, items=tuple(items))
    drafts = {other: draft for other, draft in state.drafts.items() if other != place}
    return State(scenario, state.rows, drafts)


def _retry_drafts(state: State) -> State:
    """An edit elsewhere can clear a draft's way: a lower reserve, or a key that was freed."""
    for place, draft in state.drafts.items():
        if draft.error.code != "too_big":  # Only storing it would tell, and that is slow.
            try:
                state = _with_value(state, place, draft.value)
            except InputError as error:
                retried = Draft(draft.value, error.with_traceback(None))
                state = replace(state, drafts={**state.drafts, place: retried})
    return state
