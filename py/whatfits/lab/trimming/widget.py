"""The widget of a request scenario."""

import json
from collections.abc import Mapping
from typing import Any

import jinja2

from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.editor import Editor
from whatfits.lab.shared.scenario_widget import ScenarioWidget
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.widget import Event
from whatfits.lab.trimming.kind import KIND
from whatfits.lab.trimming.painter import TrimPainter
from whatfits.lab.trimming.scenario import TrimScenario

PAUSE_MS = 250


class TrimWidget(ScenarioWidget[TrimScenario]):
    _painter: TrimPainter

    def __init__(self, config: WidgetConfig, t: Strings, environment: jinja2.Environment) -> None:
        editor = Editor(KIND.settings, KIND.dump, KIND.load(config.scenario))
        super().__init__(config, t, TrimPainter(KIND, config, editor, t, environment))

    def _look_at(self, changes: Mapping[str, Any]) -> None:
        if "bill" in changes.get("adds", ()):
            self._reveal("bill")

    def _text(self, name: str) -> str:
        return json.dumps(self._painter.outcome.request, indent=2, ensure_ascii=False)

    def _note(self, view: Any) -> None:
        super()._note(view)
        if view.is_bill_behind:
            self._reply["tick"] = PAUSE_MS

    def _on_tick(self, event: Event) -> None:
        """The drag has paused. The redraw that follows works out the bills."""

    def _with_question(self, saved: Any) -> Any:
        return saved  # No model is asked about a request.


WIDGET = TrimWidget
