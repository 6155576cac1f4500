"""Packs the scenario for drawing, and remembers what need not be worked out again."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from whatfits.lab.answers.panel import LONGEST_PROMPT, Panel, panel_for
from whatfits.lab.packer.curve import curve_for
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

if TYPE_CHECKING:
    from whatfits.lab.packer.contest import Contest

_LEAVE_THE_SLIDER_ALONE = {"slide", "tab", "page", "drawn", "answered", "model"}


class PackerPainter(ScenarioPainter[Scenario]):
    page = 0
    entries: Sequence[Drawing] = ()
    """What the learner's function chose for each of the contest's questions."""
    searcher = ""
    """The embedding model that is running in the tab."""
    _outcome: Outcome | None = None
    _sweep: Sweep | None = None

    @cached_property
    def _packer(self) -> Packer:
        return Packer()

    @property
    def missing_tokenizers(self) -> list[str]:
        counter = self.editor.state.scenario.counter
        shaded = ENCODINGS[:1] if self.picture == "pieces" else ()
        return still_to_load(ENCODINGS if self.tab == "counters" else [counter, *shaded])

    @property
    def _idea(self) -> str:
        """Wherever a scenario searches, the page must say what the search went by."""
        is_searched = self.editor.state.scenario.search != "no_search"
        return self.picture or "ranking" * is_searched

    def pack_again(self) -> None:
        self._outcome = self._sweep = None

    @property
    def outcome(self) -> Outcome:
        scenario = self.editor.state.scenario
        if self._outcome is None or self._outcome.scenario is not scenario:
            self._outcome = self._packer.pack(scenario)
        return self._outcome

    def stand_in(self) -> Drawing:
        return Drawing([] if self.missing_tokenizers else self.outcome.kept, is_stand_in=True)

    def _panel(self, outcome: Outcome) -> Panel | None:
        scenario = outcome.scenario
        if not (scenario.has_question or self._config.is_playground or self.tab == "answers"):
            return None
        # Writing out a huge prompt on every edit would slow the slider.
        if sum(len(item.content) + 1 for item in outcome.prompt_items) > LONGEST_PROMPT:
            return panel_for(scenario, None, self.answers, "far_too_long")
        return panel_for(scenario, outcome.ask, self.answers, "no_prompt")

    def _contest(self) -> "Contest":
        from whatfits.lab.packer.contest import contest_for  # Only one stage has it.

        return contest_for(self.entries, self.answers)

    def view(self, actions: Collection[str]) -> PackerView:
        outcome = self.outcome
        scenario = outcome.scenario
        # The slider's end must hold still under the finger that drags it.
        if not self.slider_end or set(actions) - _LEAVE_THE_SLIDER_ALONE:
            everything = outcome.total + scenario.reserve
            self.slider_end = min(MAX_WINDOW, round_up(max(everything, scenario.window) + 1))
        self.page = max(0, min(self.page, page_count(len(scenario.items)) - 1))
        if is_swept := self.tab == "sizes" or self.picture == "every_size":
            if not (self._sweep and self._sweep.covers(scenario, self.slider_end)):
                self._sweep = Sweep(scenario, self.slider_end)
            self._sweep.advance(hurry=bool(actions))
        shown = as_outcome(self.shown_drawing, outcome) if self.shown_drawing else outcome
        has_curve = self._config.positions and "curve" in self.in_view
        self.answers.missing.clear()
        return PackerView(
            **self._common(outcome, self._panel(shown)),
            outcome=shown,
            curve=curve_for(shown, self.answers) if has_curve else None,
            contest=self._contest() if self.tab == "answers" else None,
            page=self.page,
            slider_end=self.slider_end,
            sweep=self._sweep if is_swept else None,
            searcher=self.searcher,
        )
