"""The events that only a list of items has."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import jinja2

from whatfits.inputs.errors import InputError
from whatfits.lab.packer.editor import ItemEditor
from whatfits.lab.packer.kind import KIND
from whatfits.lab.packer.painter import PackerPainter
from whatfits.lab.packer.placing import Places
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.packer.scenario_file import load_scenario
from whatfits.lab.packer.script import as_script
from whatfits.lab.packer.view import ROWS_PER_PAGE, PackerView
from whatfits.lab.search import vectors
from whatfits.lab.search.live import request_for
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.counting import still_to_load
from whatfits.lab.shared.drawing import read_drawing
from whatfits.lab.shared.editor import Place
from whatfits.lab.shared.scenario_widget import ScenarioWidget
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.view import Notice, element_id
from whatfits.lab.shared.widget import Event

_STAND_IN = "script"


class PackerWidget(ScenarioWidget[Scenario]):
    _editor: ItemEditor
    _painter: PackerPainter
    _unfetched = ""
    """The tokenizer that was chosen, while an estimate stands in for it."""

    _wants_entries = False

    def __init__(self, config: WidgetConfig, t: Strings, environment: jinja2.Environment) -> None:
        vectors.known.update(config.vectors.get("vectors", {}))
        editor = ItemEditor(load_scenario(config.scenario))
        super().__init__(config, t, PackerPainter(KIND, config, editor, t, environment))

    def _focus(self, name: str, row: int | None = None) -> None:
        self._reply["focus"] = element_id(self._config.id, row, name)
        if row is not None:
            self._painter.page = self._editor.state.rows.index(row) // ROWS_PER_PAGE

    def _look_at(self, changes: Mapping[str, Any]) -> None:
        self._painter.page = 0
        if changes.get("picture") and "tab" not in changes:
            self._reveal("idea")
        if "row" in changes:
            keys = [item.key for item in self.scenario.items]
            self._reveal(str(self._editor.state.rows[keys.index(changes["row"])]))

    def _text(self, name: str) -> str:
        if name == "scenario.py":
            return as_script(self.scenario)
        if self._painter.missing_tokenizers:
            raise InputError("still_loading")
        view = self._painter.view(["tab"])
        return view.messages if name == "messages.json" else view.outcome.prompt

    @property
    def _stored(self) -> str:
        if self._unfetched and self.scenario.counter == _STAND_IN:
            return KIND.dump(replace(self.scenario, counter=self._unfetched))
        return self._editor.text

    def _locked_values(self, wanted: Scenario) -> dict[str, Any]:
        locked = self._config.locked
        free = [name for name in ("priority", "required") if name not in locked]
        # Either the locked items take the free fields, or the free items take the locked ones.
        items, others, names = (
            (self._base.items, wanted.items, free)
            if "items" in locked
            else (wanted.items, self._base.items, {"priority", "required"} - {*free})
        )
        values = {each.key: {name: getattr(each, name) for name in names} for each in others}
        held = tuple(replace(each, **values.get(each.key, {})) for each in items)
        return super()._locked_values(wanted) | {"items": held}

    def _open(self, scenario: Scenario, notice: str = "", *, is_challenged: bool = False) -> None:
        super()._open(scenario, notice, is_challenged=is_challenged)
        self._unfetched = ""

    def _note(self, view: PackerView) -> None:
        super()._note(view)
        if view.searcher and not view.outcome.search.is_too_large:
            self._reply["search"] = request_for(view.outcome.search.unembedded)
        if view.contest and view.has_drawing and self._wants_entries:
            self._reply["ask_many"], self._wants_entries = view.contest.scenarios, False

    def _on_checked(self, event: Event) -> None:
        super()._on_checked(event)
        self._painter.entries, self._wants_entries = (), True

    def _on_drawn_many(self, event: Event) -> None:
        self._painter.entries = [*map(read_drawing, event["value"])]

    def _on_place(self, event: Event) -> None:
        self._editor.reorder(Places(self._painter.outcome).moved_to(int(event["value"])))

    def _on_set(self, event: Event) -> None:
        self._unfetched = "" if event["name"] == "counter" else self._unfetched
        super()._on_set(event)

    def _on_enable(self, event: Event) -> None:
        """A tool's checkbox."""
        self._tick("disabled_tools", event["name"], event["value"])

    def _on_trust(self, event: Event) -> None:
        self._tick("without_sources", event["name"].removeprefix("source:"), event["value"])

    def _tick(self, setting: str, name: str, is_ticked: bool) -> None:
        """These settings list the boxes that are not ticked."""
        others = {*getattr(self.scenario, setting)} - {name}
        self._editor.set(Place(setting), sorted(others if is_ticked else others | {name}))

    def _on_searcher(self, event: Event) -> None:
        """The embedding model has started in the tab, or with no name has ended."""
        self._painter.searcher = event["value"]

    def _on_vectors(self, event: Event) -> None:
        vectors.add_live(event["value"]["vectors"])
        self._painter.pack_again()

    def _on_add(self, event: Event) -> None:
        self._focus("content", self._editor.add())

    def _on_delete(self, event: Event) -> None:
        if event["row"] in (rows := self._editor.state.rows):
            position = rows.index(event["row"])
            self._editor.delete(event["row"])
            if rows := self._editor.state.rows:
                self._focus("more", rows[min(position, len(rows) - 1)])
            else:
                self._focus("add")

    def _on_move(self, event: Event) -> None:
        """Move a row by `value` places."""
        if event["row"] in (rows := self._editor.state.rows):
            self._editor.move(event["row"], rows.index(event["row"]) + int(event["value"]))
            self._focus(event["name"], event["row"])

    def _on_page(self, event: Event) -> None:
        self._painter.page = int(event["value"])

    def _on_unavailable(self, event: Event) -> None:
        """A tokenizer did not load, and `value` says why."""
        if still_to_load([self.scenario.counter]):
            self._unfetched = self.scenario.counter
            self._editor.set(Place("counter"), _STAND_IN)
        if self._painter.missing_tokenizers:
            self._painter.tab, self._painter.picture = "prompt", ""
        self._painter.notice = Notice(self._t("notice.unavailable", reason=event["value"]), True)


WIDGET = PackerWidget
