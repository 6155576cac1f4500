"""Packs the scenario for drawing, and remembers what need not be worked out again."""

from collections.abc import Collection
from functools import cached_property

from whatfits.lab.packer.drawing import as_outcome
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.packer.packing import Packer
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.packer.sweep import Sweep
from whatfits.lab.packer.view import PackerView, page_count
from whatfits.lab.shared.counting import ENCODINGS, still_to_load
from whatfits.lab.shared.drawing import Drawing
from whatfits.lab.shared.picture import round_up
from whatfits.lab.shared.scenario_painter import ScenarioPainter
from whatfits.lab.shared.settings import MAX_WINDOW


class PackerPainter(ScenarioPainter[Scenario]):
    page = 0
    _slider_end = 0
    _outcome: Outcome | None = None
    _sweep: Sweep | None = None

    @cached_property
    def _packer(self) -> Packer:
        return Packer()

    @property
    def missing_tokenizers(self) -> list[str]:
        counter = self.editor.state.scenario.counter
        return still_to_load(ENCODINGS if self.tab == "counters" else [counter])

    @property
    def outcome(self) -> Outcome:
        scenario = self.editor.state.scenario
        if self._outcome is None or self._outcome.scenario is not scenario:
            self._outcome = self._packer.pack(scenario)
        return self._outcome

    def stand_in(self) -> Drawing:
        return Drawing([] if self.missing_tokenizers else self.outcome.kept, is_stand_in=True)

    def view(self, actions: Collection[str]) -> PackerView:
        outcome = self.outcome
        scenario = outcome.scenario
        # The slider's end must hold still under the finger that drags it.
        if not self._slider_end or set(actions) - {"slide", "tab", "page", "drawn"}:
            everything = outcome.total + scenario.reserve
            self._slider_end = min(MAX_WINDOW, round_up(max(everything, scenario.window) + 1))
        self.page = max(0, min(self.page, page_count(len(scenario.items)) - 1))
        if self.tab == "sizes":
            if not (self._sweep and self._sweep.covers(scenario, self._slider_end)):
                self._sweep = Sweep(scenario, self._slider_end)
            self._sweep.advance(hurry=bool(actions))
        common = self._common(outcome)
        return PackerView(
            **common,
            outcome=as_outcome(common["drawing"], outcome) if common["drawing"] else outcome,
            page=self.page,
            slider_end=self._slider_end,
            sweep=self._sweep if self.tab == "sizes" else None,
        )
