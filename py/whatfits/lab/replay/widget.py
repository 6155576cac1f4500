"""The events that only a replay has: moving through its calls and its tasks."""

from collections.abc import Mapping
from typing import Any

import jinja2

from whatfits.lab.replay.kind import KIND
from whatfits.lab.replay.painter import ReplayPainter
from whatfits.lab.replay.scenario import RunScenario
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.editor import Editor, Place
from whatfits.lab.shared.scenario_widget import ScenarioWidget
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.widget import Event

TICK_MS = 550


class ReplayWidget(ScenarioWidget[RunScenario]):
    _painter: ReplayPainter

    def __init__(self, config: WidgetConfig, t: Strings, environment: jinja2.Environment) -> None:
        editor = Editor(KIND.settings, KIND.dump, KIND.load(config.scenario))
        super().__init__(config, t, ReplayPainter(KIND, config, editor, t, environment))

    def _look_at(self, changes: Mapping[str, Any]) -> None:
        painter = self._painter
        painter.task, painter.call = changes.get("task", 1) - 1, changes.get("call")
        painter.is_playing = False
        if "show" in changes:
            painter.in_view.add([changes["show"]])
            self._reveal(changes["show"])
        elif "row" in changes:
            self._reveal(f"row-{changes['row'].replace(' ', '_')}")
        elif "charts" in changes.get("adds", ()):
            self._reveal("results")

    def _text(self, name: str) -> str:
        view = self._painter.view([])
        if name == "checkpoint.json":
            return view.outcome.run.checkpoint.to_json() if view.outcome.run.checkpoint else ""
        return view.python

    def _on_seek(self, event: Event) -> None:
        self._painter.call, self._painter.is_playing = int(event["value"]), False

    def _on_play(self, event: Event) -> None:
        painter = self._painter
        painter.is_playing = not painter.is_playing
        if painter.is_playing:
            if (painter.call or 0) not in range(1, len(painter.outcome.frames)):
                painter.call = 1
            self._reply["tick"] = TICK_MS

    def _on_tick(self, event: Event) -> None:
        painter = self._painter
        if painter.is_playing:
            painter.call = (painter.call or 0) + 1
            painter.is_playing = painter.call < len(painter.outcome.frames)
        if painter.is_playing:
            self._reply["tick"] = TICK_MS

    def _on_task(self, event: Event) -> None:
        self._look_at({})
        self._painter.task = int(event["value"]) - 1

    def _on_time_again(self, event: Event) -> None:
        self._painter.timing_attempt += 1

    def _on_approve(self, event: Event) -> None:
        self._editor.set(Place("approvals"), self.scenario.approvals + 1)
        self._painter.call = None


WIDGET = ReplayWidget
