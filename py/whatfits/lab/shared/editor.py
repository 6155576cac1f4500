"""Edits to a scenario, with undo. A refused value stays in its field, beside the reason."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple

from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Field
from whatfits.lab.answers.question import ANSWER_FIELDS, without_stale_answers
from whatfits.lab.shared.kind import S

UNDO_DEPTH = 200


class Place(NamedTuple):
    """A setting, or with `row` a field of that row's item."""

    name: str
    row: int | None = None


class Refusal(NamedTuple):
    value: object
    error: InputError
    is_final: bool = False
    """If True, it stays refused. Other refused values are tried again after each edit."""


@dataclass(frozen=True)
class Snapshot(Generic[S]):
    """One step of the history that Undo goes back through."""

    scenario: S
    rows: tuple[int, ...] = ()
    """A number for each item that never changes. Its key will not do, since that can be edited."""
    refusals: Mapping[Place, Refusal] = field(default_factory=dict)
    is_challenged: bool = False
    has_own_answers: bool = False
    """Whether the person has set the opening words or the named answers, which then stay."""


class Editor(Generic[S]):
    def __init__(self, settings: Mapping[str, Field], dump: Callable[[S], str], start: S) -> None:
        self.settings, self._dump, self.start = settings, dump, start
        self._past: list[Snapshot[S]] = []
        self._future: list[Snapshot[S]] = []
        self._gesture: Hashable = None
        self.current = self._opened(start)
        self.text = dump(start)
        """The scenario as it would be stored."""

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def set(self, place: Place, value: object, gesture: int | None = None) -> None:
        """Set a value. The edits of one gesture, such as a drag, are undone together."""
        self._set_in(self.current, place, value, gesture)

    def set_typed(self, place: Place, value: object, gesture: int | None) -> None:
        """Set a value that was typed. If it is refused, go back to the value before the typing.

        Deleting 250 digit by digit passes through 25 and 2, and must not leave the setting at 2.
        """
        self.set(place, value, gesture)
        refusal = self.current.refusals.get(place)
        if refusal and self._past and self._gesture == (place, gesture):
            before = self._past[-1]
            if before.rows == self.current.rows:
                refusals = {**before.refusals, place: refusal}
                self._commit(replace(before, refusals=refusals), self._gesture)

    def refuse(self, place: Place, value: object, error: InputError) -> None:
        """Refuse a value that its field accepted, and that then turned out to be of no use."""
        refusals = {**self.current.refusals, place: Refusal(value, error, is_final=True)}
        self._commit(replace(self.current, refusals=refusals))

    def set_all(self, scenario: S) -> None:
        """Take the settings of a scenario that has the same items."""
        self._commit(replace(self.current, scenario=scenario))

    def open(self, scenario: S, *, is_challenged: bool = False) -> None:
        self._commit(replace(self._opened(scenario), is_challenged=is_challenged))

    def restore(self, scenario: S, rows: Sequence[int] | None = None) -> None:
        """Open saved work, with nothing to undo. `rows` are its items' numbers in the page."""
        self.open(scenario)
        self._past.clear()

    def undo(self) -> None:
        self._travel(self._past, self._future.append)

    def redo(self) -> None:
        self._travel(self._future, self._past.append)

    def _opened(self, scenario: S) -> Snapshot[S]:
        return Snapshot(scenario)

    def _changed(self, snapshot: Snapshot[S], place: Place, value: object) -> S:
        scenario: Any = snapshot.scenario
        read = self.settings[place.name].read
        changed: S = replace(scenario, **{place.name: read(value)})
        return changed

    def _set_in(
        self, snapshot: Snapshot[S], place: Place, value: object, gesture: int | None
    ) -> None:
        together = None if gesture is None else (place, gesture)
        try:
            self._commit(self._with_value(snapshot, place, value), together)
        except InputError as error:
            # A scenario that is too big is not tried again, because measuring its size is slow.
            refusal = Refusal(value, error.with_traceback(None), error.code == "too_big")
            refusals = {**snapshot.refusals, place: refusal}
            self._commit(replace(snapshot, refusals=refusals), together)

    def _travel(
        self, snapshots: list[Snapshot[S]], leave_behind: Callable[[Snapshot[S]], None]
    ) -> None:
        if snapshots:
            leave_behind(self.current)
            self.current, self._gesture = snapshots.pop(), None
            self.text = self._dump(self.current.scenario)

    def _commit(self, snapshot: Snapshot[S], gesture: Hashable = None) -> None:
        snapshot = self._retry_refusals(snapshot)
        if snapshot == self.current:
            return
        # Dumping refuses a scenario that is too big, so it comes before anything is changed.
        self.text = self._dump(snapshot.scenario)
        if gesture is None or gesture != self._gesture:
            self._past = [*self._past[1 - UNDO_DEPTH :], self.current]
        self.current, self._gesture, self._future = snapshot, gesture, []

    def _with_value(self, snapshot: Snapshot[S], place: Place, value: object) -> Snapshot[S]:
        refusals = {
            other: refusal for other, refusal in snapshot.refusals.items() if other != place
        }
        scenario = self._changed(snapshot, place, value)
        is_own = snapshot.has_own_answers or place.name in ANSWER_FIELDS
        if not is_own:
            scenario = without_stale_answers(scenario, snapshot.scenario, self.start)
        return replace(snapshot, scenario=scenario, refusals=refusals, has_own_answers=is_own)

    def _retry_refusals(self, snapshot: Snapshot[S]) -> Snapshot[S]:
        """An edit elsewhere can make a refused value usable: a lower reserve, or a freed key."""
        for place, refusal in snapshot.refusals.items():
            if not refusal.is_final:
                try:
                    snapshot = self._with_value(snapshot, place, refusal.value)
                except InputError as error:
                    retried = Refusal(refusal.value, error.with_traceback(None))
                    snapshot = replace(snapshot, refusals={**snapshot.refusals, place: retried})
        return snapshot
