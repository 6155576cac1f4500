"""Plays the scenario for drawing, and knows which task and call are in view."""

from collections.abc import Collection

from whatfits.core.replay.evaluation import Evaluation
from whatfits.lab.answers.panel import panel_for
from whatfits.lab.answers.timing import timings
from whatfits.lab.replay.charts import calls_of
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.replay.recording import read_recording
from whatfits.lab.replay.scenario import RunScenario
from whatfits.lab.replay.view import ReplayView
from whatfits.lab.shared.drawing import Drawing
from whatfits.lab.shared.picture import round_up
from whatfits.lab.shared.scenario_painter import ScenarioPainter
from whatfits.lab.shared.settings import MAX_WINDOW


def _most_telling(outcome: RunOutcome) -> int:
    """The call at which the first fact was lost, or else the last."""
    if lost := outcome.run.lost:
        return calls_of(outcome, lost[0])[0]
    return len(outcome.frames)


class ReplayPainter(ScenarioPainter[RunScenario]):
    task = 0
    call: int | None = None
    """None until the learner picks one."""
    is_playing = False
    timing_attempt = 0
    _recording: tuple[Drawing, Evaluation | None] | None = None

    @property
    def outcome(self) -> RunOutcome:
        """That of the learner's function while it is shown, and has answered."""
        scenario = self.editor.state.scenario
        tasks = len(scenario.story.scripts)
        task = min(self.task, tasks - 1)
        if self.shows_drawing and self.drawing and self.drawing.runs:
            if not self._recording or self._recording[0] is not self.drawing:
                self._recording = self.drawing, read_recording(self.drawing.runs, tasks)
            if (evaluation := self._recording[1]) and len(evaluation.results) == tasks:
                return RunOutcome(scenario, evaluation, task)
        return RunOutcome.of(scenario, task)

    def number_in(self, outcome: RunOutcome) -> int:
        return max(1, min(self.call or _most_telling(outcome), len(outcome.frames)))

    def offer_the_challenges_controls(self) -> None:
        super().offer_the_challenges_controls()
        self.in_view.add(["tasks"])

    def view(self, actions: Collection[str]) -> ReplayView:
        outcome = self.outcome
        window = outcome.scenario.window
        # The slider's end must hold still under the finger that drags it.
        if "slide" not in actions and not self.slider_end / 10 < window <= self.slider_end:
            self.slider_end = min(MAX_WINDOW, round_up(3 * window))
        self.in_view.add(["own_summary"] * (outcome.scenario.summariser == "by_hand"))
        self.in_view.add(["tasks"] * (self.shows_drawing or self.task > 0))
        self.in_view.add(self._config.exercise_settings if self.shows_drawing else ())
        self.answers.missing.clear()
        panel = None
        if outcome.scenario.has_question:
            panel = panel_for(outcome.scenario, outcome.ask, self.answers, "no_prompt")
        return ReplayView(
            **self._common(outcome, panel),
            timings=timings(self.answers, self.timing_attempt) if self._config.timing else {},
            outcome=outcome,
            number=self.number_in(outcome),
            slider_end=self.slider_end or window,
            is_playing=self.is_playing,
            is_learners=bool(self._recording and outcome.evaluation is self._recording[1]),
        )
