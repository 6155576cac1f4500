"""Cuts the request for drawing, and puts off its bills while the slider moves."""

from collections.abc import Collection

from whatfits.lab.shared.picture import round_up
from whatfits.lab.shared.scenario_painter import ScenarioPainter
from whatfits.lab.shared.settings import MAX_WINDOW
from whatfits.lab.trimming.outcome import TrimOutcome
from whatfits.lab.trimming.scenario import TrimScenario
from whatfits.lab.trimming.view import TrimView


class TrimPainter(ScenarioPainter[TrimScenario]):
    _billed: TrimOutcome | None = None

    @property
    def outcome(self) -> TrimOutcome:
        """That of the learner's function while it is shown, and has answered."""
        drawing = self.shown_drawing
        kept = frozenset(drawing.kept) if drawing and not drawing.is_stand_in else None
        return TrimOutcome(self.editor.state.scenario, kept)

    def view(self, actions: Collection[str]) -> TrimView:
        outcome = self.outcome
        # The slider's end must hold still under the finger that drags it.
        if "slide" not in actions or not self.slider_end:
            longest = max(outcome.total + outcome.scenario.reserve, outcome.scenario.window)
            self.slider_end = min(MAX_WINDOW, round_up(longest))
        if "bill" not in self.in_view or self.shows_drawing:
            self._billed = None
        elif "slide" not in actions or not self._billed:
            self._billed = outcome
        return TrimView(
            **self._common(outcome, None),
            outcome=outcome,
            slider_end=self.slider_end,
            billed=self._billed,
        )
