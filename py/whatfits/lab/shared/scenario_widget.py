"""A widget whose scenario can be saved, shared and imported, and that a lesson can drive."""

import json
import zlib
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.lab.answers.question import QUESTION_FIELDS
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.drawing import read_drawing
from whatfits.lab.shared.kind import S
from whatfits.lab.shared.links import make_fragment, read_fragment
from whatfits.lab.shared.scenario_painter import ScenarioPainter
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.uploads import read_upload
from whatfits.lab.shared.view import Notice, element_id
from whatfits.lab.shared.widget import Event, Widget

_REPLACING = ("import", "preset")
_NO_CONTROLS = ("needs", "traps", "test_questions", *QUESTION_FIELDS)
_UNPROMPTED = ("answered", "vectors", "drawn", "drawn_many", "tick")


def _mark(text: str) -> str:
    return f"{zlib.crc32(text.encode()):x}"


class ScenarioWidget(Widget[S]):
    _painter: ScenarioPainter[S]

    def __init__(self, config: WidgetConfig, t: Strings, painter: ScenarioPainter[S]) -> None:
        super().__init__(config, t, painter)
        self._kind = painter.kind
        self._reset_to = self._editor.start
        self._base = self._editor.start
        """What a lesson's buttons vary, and what a lock holds on to. An embed may bring its own."""
        self._saved = self._editor.text
        self._given = _mark(self._editor.text)
        """Stands for the last scenario that was opened. One that differs has the person's edits."""
        self._asked = ""
        self._before_drawing: dict[str, object] = {}
        self._failed_task = 0

    @abstractmethod
    def _look_at(self, changes: Mapping[str, Any]) -> None:
        """A scenario has been opened. Go to the place that `changes` name, or else to its start."""

    @abstractmethod
    def _text(self, name: str) -> str:
        """What to copy or download under this file name."""

    def _apply(self, events: Iterable[Event]) -> None:
        before = self._editor.state
        for event in events:
            if event["action"] not in _UNPROMPTED:
                self._painter.answers.is_halted = False
            self._perform(event)
            if (
                event["action"] == "set" and event.get("row") is None
            ):  # Typed before this Python ran.
                self._painter.in_view.add([event["name"]])
        if self._editor.state is not before:
            text, rows = self._stored, self._editor.state.rows
            self._reply["state"] = {"text": text, "rows": rows, "given": self._given}
            self._reply["save"] = text != self._saved
            self._saved = text

    @property
    def _stored(self) -> str:
        return self._editor.text

    @property
    def _has_own_edits(self) -> bool:
        return _mark(self._stored) != self._given and self.scenario != self._base

    def _note(self, view: Any) -> None:
        self._reply["solved"] = view.is_solved
        self._reply["model"] = view.answers.request
        if view.drawing and self._asked != self._editor.text:
            self._reply["ask"] = self._asked = self._editor.text

    def _is_locked(self, event: Event) -> bool:
        action, locked = event["action"], self._config.locked
        if action in ("set", "slide"):
            return self._config.locks(event["name"], event.get("row"))
        if action in ("add", "delete", "move"):
            return "items" in locked
        if action == "place":
            return not {"items", "settings"}.isdisjoint(locked)
        if action in ("enable", "trust", "approve"):
            return "settings" in locked
        return bool(locked) and action in _REPLACING

    def _locked_values(self, wanted: S) -> dict[str, Any]:
        """The fields of `wanted` that a lock decides."""
        return {n: getattr(self._base, n) for n in self._kind.settings if self._config.locks(n)}

    def _within_locks(self, wanted: S) -> S:
        """Every scenario that does not come from an edit passes through here."""
        scenario: Any = wanted
        held: S = (
            replace(scenario, **self._locked_values(wanted)) if self._config.locked else wanted
        )
        return held

    def _reveal(self, name: str) -> None:
        self._reply["reveal"] = element_id(self._config.id, name)

    def _open(self, scenario: S, notice: str = "", *, is_challenged: bool = False) -> None:
        held = self._within_locks(scenario)
        replaced = [self._stored] if self._has_own_edits and held != self.scenario else []
        self._editor.open(held, is_challenged=is_challenged)
        self._given = _mark(self._editor.text)
        self._reply.setdefault("aside", []).extend(replaced)
        self._look_at({})
        notice = "notice.locked" if held != scenario else notice
        self._painter.notice = Notice(self._t(notice)) if notice else None

    def _show_drawing(self, is_shown: bool) -> None:
        """The exercise takes some settings for granted. A challenge then gets its own back."""
        assumed, scenario = self._config.exercise_settings, self.scenario
        if is_shown and not self._painter.shows_drawing:
            self._before_drawing = {name: getattr(scenario, name) for name in assumed}
            was_untouched = not self._has_own_edits
            self._editor.set_all(self._within_locks(self._kind.vary(scenario, assumed)))
            self._given = _mark(self._editor.text) if was_untouched else self._given
            if self._failed_task:
                self._look_at({"task": self._failed_task})
        elif self._painter.shows_drawing and not is_shown and self._editor.state.is_challenged:
            earlier: Any = scenario
            self._editor.set_all(replace(earlier, **self._before_drawing))
        self._painter.shows_drawing = is_shown

    # Editing

    def _on_undo(self, event: Event) -> None:
        self._painter.notice = None
        self._editor.undo()

    def _on_redo(self, event: Event) -> None:
        self._editor.redo()

    def _on_reset(self, event: Event) -> None:
        self._open(self._reset_to)

    def _on_preset(self, event: Event) -> None:
        self._reset_to = self._kind.load(self._config.presets[event["value"]])
        self._open(self._reset_to)

    # From the lesson around the widget

    def _on_try(self, event: Event) -> None:
        """A button in the prose: the starting scenario with some changes."""
        changes = json.loads(event["value"])
        self._open(self._kind.vary(self._base, changes))
        painter = self._painter
        named = [name for name in changes if name in self._config.settings]
        painter.in_view.add([*changes.get("adds", ()), *named, changes.get("tab", "")])
        painter.tab = changes.get("tab", self._config.tabs[0])
        painter.picture = changes.get("picture", self._config.picture)
        painter.shows_drawing = False
        self._reveal("view" if "tab" in changes else "top")
        self._look_at(changes)

    def _on_predicted(self, event: Event) -> None:
        """Shows the answer, but not at the cost of work. The card has a button for that."""
        if not (self._has_own_edits or self._editor.state.is_challenged):
            self._on_try(event)

    def _on_challenge(self, event: Event) -> None:
        self._reveal("top")
        start = self._painter.challenge_start
        if self._within_locks(start) != start:
            raise InputError("locked_challenge")
        self._open(start, is_challenged=True)
        self._painter.offer_the_challenges_controls()
        self._painter.picture = self._config.picture
        self._painter.shows_drawing = False

    def _on_checked(self, event: Event) -> None:
        """A Check has ended. `value` says whether it left a function that can be drawn."""
        painter = self._painter
        self._show_drawing(False)
        self._asked, self._failed_task = "", int(event.get("name", 0))
        if event["value"] and not painter.is_mid_challenge:
            self._show_drawing(True)
        painter.in_view.add(self._config.tabs[:1] if event["value"] else ())
        painter.drawing = painter.stand_in() if event["value"] else None

    def _on_drawn(self, event: Event) -> None:
        if self._painter.drawing:
            self._painter.drawing = read_drawing(event["value"])

    def _on_undrawable(self, event: Event) -> None:
        self._show_drawing(False)
        self._painter.drawing = None
        self._painter.notice = Notice(self._t("notice.undrawable"), True)

    def _on_yours(self, event: Event) -> None:
        self._show_drawing(event["value"] == "on")

    # The model

    def _on_model(self, event: Event) -> None:
        self._painter.answers.switch_to(event["value"])

    def _on_answered(self, event: Event) -> None:
        self._painter.answers.hear(event["value"])

    def _on_halt(self, event: Event) -> None:
        """Until the person does anything else."""
        self._painter.answers.is_halted = event["value"] == "stop"

    # Looking

    def _on_tab(self, event: Event) -> None:
        self._painter.tab = event["value"]

    def _on_whole(self, event: Event) -> None:
        self._painter.in_view.is_opened = event["value"] == "on"
        self._show_what_differs()

    def _show_what_differs(self) -> None:
        """A setting that the person brought with them must not act unseen."""
        now, start = vars(self.scenario), vars(self._editor.start)
        settings = [name for name in self._kind.settings if name not in _NO_CONTROLS]
        self._painter.in_view.add(name for name in settings if now[name] != start[name])

    # In and out

    def _with_question(self, saved: Any) -> Any:
        """A stage that was saved before it had a question gets the one that it has now."""
        if saved.has_question or self._config.is_playground:
            return saved
        return replace(saved, **{name: getattr(self._base, name) for name in QUESTION_FIELDS})

    def _on_restore(self, event: Event) -> None:
        text, rows = event["value"]["text"], event["value"].get("rows")
        try:
            scenario = self._within_locks(self._with_question(self._kind.load(text)))
        except InputError:
            self._reply.setdefault("aside", []).append(text)  # A later release may have saved it.
            raise
        self._editor.restore(scenario, rows)
        given = event["value"].get("given") or self._given
        self._saved = self._editor.text
        self._given = _mark(self._saved) if given == _mark(text) else given
        self._painter.resume_challenge()
        self._show_what_differs()

    def _on_link(self, event: Event) -> None:
        scenario = read_fragment(event["value"], self._kind.load)
        if scenario != self.scenario:
            self._open(scenario, "notice.link")
            self._show_what_differs()
            # Only looking at someone's link leaves the reader's own saved work alone.
            self._saved = self._editor.text

    def _on_embedded(self, event: Event) -> None:
        """The scenario in an embed's address is where it starts, and what Reset goes back to."""
        self._reset_to = self._base = read_fragment(event["value"], self._kind.load)
        self._editor.restore(self._reset_to)
        self._saved = self._editor.text

    def _on_embed(self, event: Event) -> None:
        is_changed = self.scenario != self._editor.start
        self._reply["embed"] = make_fragment(self.scenario, self._kind.dump) if is_changed else ""

    def _on_import(self, event: Event) -> None:
        self._open(self._kind.load(read_upload(event["value"])), "notice.import")
        self._show_what_differs()

    def _on_open(self, event: Event) -> None:
        """One of the person's own, which is set aside again when something replaces it."""
        self._open(self._kind.load(event["value"]))
        self._show_what_differs()
        self._given = ""

    def _on_name(self, event: Event) -> None:
        self._reply["named"] = {"name": event["value"], "text": self._stored}

    def _on_share(self, event: Event) -> None:
        self._reply["fragment"] = make_fragment(self.scenario, self._kind.dump)

    def _export(self, name: str) -> str:
        return self._stored if name == "scenario.json" else self._text(name)

    def _on_download(self, event: Event) -> None:
        self._reply["download"] = {"name": event["value"], "text": self._export(event["value"])}

    def _on_copy(self, event: Event) -> None:
        self._reply["copy"] = self._export(event["value"])
