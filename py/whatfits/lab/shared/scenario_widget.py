"""A widget whose scenario can be saved, shared and imported, and that a lesson can drive."""

import json
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.drawing import read_drawing
from whatfits.lab.shared.kind import S
from whatfits.lab.shared.links import make_fragment, read_fragment
from whatfits.lab.shared.scenario_painter import ScenarioPainter
from whatfits.lab.shared.scenario_view import ScenarioView
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.uploads import read_upload
from whatfits.lab.shared.view import Notice, element_id
from whatfits.lab.shared.widget import Event, Widget

_REPLACING = ("import", "preset")


class ScenarioWidget(Widget[S]):
    _painter: ScenarioPainter[S]

    def __init__(self, config: WidgetConfig, t: Strings, painter: ScenarioPainter[S]) -> None:
        super().__init__(config, t, painter)
        self._kind = painter.kind
        self._reset_to = self._editor.start
        self._saved = self._editor.text
        self._asked = ""

    @abstractmethod
    def _look_at(self, changes: Mapping[str, Any]) -> None:
        """A scenario has been opened. Go to the place that `changes` name, or else to its start."""

    @abstractmethod
    def _text(self, name: str) -> str:
        """What to copy or download under this file name."""

    def _apply(self, events: Iterable[Event]) -> None:
        before = self._editor.state
        for event in events:
            self._perform(event)
        if self._editor.state is not before:
            self._reply["state"] = {"text": self._editor.text, "rows": self._editor.state.rows}
            self._reply["save"] = self._editor.text != self._saved
            self._saved = self._editor.text

    def _note(self, view: ScenarioView) -> None:
        self._reply["solved"] = view.is_solved
        if view.drawing and self._asked != self._editor.text:
            self._reply["ask"] = self._asked = self._editor.text

    def _is_locked(self, event: Event) -> bool:
        action, locked = event["action"], self._config.locked
        if action in ("set", "slide"):
            return self._config.locks(event["name"], event.get("row"))
        if action in ("add", "delete", "move"):
            return "items" in locked
        return "settings" in locked if action == "enable" else bool(locked) and action in _REPLACING

    def _reveal(self, name: str) -> None:
        self._reply["reveal"] = element_id(self._config.id, name)

    def _open(self, scenario: S, notice: str = "") -> None:
        self._editor.open(scenario)
        self._painter.is_challenged = False
        self._look_at({})
        self._painter.notice = Notice(self._t(notice)) if notice else None

    # Editing

    def _on_slide(self, event: Event) -> None:
        self._on_set(event)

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
        self._open(self._kind.vary(self._editor.start, changes))
        self._painter.tab = changes.get("tab", self._config.tabs[0])
        self._painter.shows_drawing = False
        self._reveal("view" if "tab" in changes else "top")
        self._look_at(changes)

    def _on_challenge(self, event: Event) -> None:
        self._reveal("top")
        self._open(self._painter.challenge_start)
        self._painter.is_challenged, self._painter.shows_drawing = True, False

    def _on_checked(self, event: Event) -> None:
        """A Check has ended. `value` says whether it left a function that can be drawn."""
        painter = self._painter
        if event["value"]:
            self._editor.set_all(self._kind.vary(self.scenario, self._config.exercise_settings))
        painter.shows_drawing, self._asked = event["value"], ""
        painter.drawing = painter.stand_in() if event["value"] else None

    def _on_drawn(self, event: Event) -> None:
        if self._painter.drawing:
            self._painter.drawing = read_drawing(event["value"])

    def _on_undrawable(self, event: Event) -> None:
        self._painter.drawing = None
        self._painter.notice = Notice(self._t("notice.undrawable"), True)

    def _on_yours(self, event: Event) -> None:
        self._painter.shows_drawing = event["value"] == "on"

    # Looking

    def _on_tab(self, event: Event) -> None:
        self._painter.tab = event["value"]

    # In and out

    def _on_restore(self, event: Event) -> None:
        self._editor.restore(self._kind.load(event["value"]["text"]), event["value"].get("rows"))
        self._saved = self._editor.text
        self._painter.resume_challenge()

    def _on_link(self, event: Event) -> None:
        scenario = read_fragment(event["value"], self._kind.load)
        if scenario != self.scenario:
            self._open(scenario, "notice.link")
            # Only looking at someone's link leaves the reader's own saved work alone.
            self._saved = self._editor.text

    def _on_embedded(self, event: Event) -> None:
        """The scenario in an embed's address is where it starts, and what Reset goes back to."""
        self._reset_to = read_fragment(event["value"], self._kind.load)
        self._editor.restore(self._reset_to)
        self._saved = self._editor.text

    def _on_embed(self, event: Event) -> None:
        is_changed = self.scenario != self._editor.start
        self._reply["embed"] = make_fragment(self.scenario, self._kind.dump) if is_changed else ""

    def _on_import(self, event: Event) -> None:
        self._open(self._kind.load(read_upload(event["value"])), "notice.import")

    def _on_share(self, event: Event) -> None:
        self._reply["fragment"] = make_fragment(self.scenario, self._kind.dump)

    def _export(self, name: str) -> str:
        return self._editor.text if name == "scenario.json" else self._text(name)

    def _on_download(self, event: Event) -> None:
        self._reply["download"] = {"name": event["value"], "text": self._export(event["value"])}

    def _on_copy(self, event: Event) -> None:
        self._reply["copy"] = self._export(event["value"])
