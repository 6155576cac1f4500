"""Draws a widget's state, and remembers what need not be worked out again."""

from collections.abc import Collection

import jinja2

from whatfits.lab.challenge import Challenge, Goal
from whatfits.lab.config import WidgetConfig
from whatfits.lab.counting import ENCODINGS, still_to_load
from whatfits.lab.drawing import Drawing, as_outcome
from whatfits.lab.editor import Editor
from whatfits.lab.outcome import Outcome
from whatfits.lab.packing import Packer
from whatfits.lab.parts import Parts
from whatfits.lab.picture import round_up
from whatfits.lab.scenario import MAX_WINDOW, vary
from whatfits.lab.strings import Strings
from whatfits.lab.sweep import Sweep
from whatfits.lab.view import Notice, View, page_count


class Painter:
    def __init__(
        self, config: WidgetConfig, editor: Editor, t: Strings, environment: jinja2.Environment
    ) -> None:
        self._config, self._editor, self._t = config, editor, t
        self._template = environment.get_template("widget/body.html")
        self._packer = Packer()
        self._parts = Parts()
        self._outcome: Outcome | None = None
        self._slider_end = 0
        self._sweep: Sweep | None = None
        self._challenge = Challenge(**config.challenge) if config.challenge else None
        self.challenge_start = vary(editor.start, self._challenge.start if self._challenge else {})

        self.tab = config.tabs[0]
        self.page = 0
        self.notice: Notice | None = None
        self.is_challenged = False
        self.drawing: Drawing | None = None
        """The latest result of the learner's function, once a Check has run it."""
        self.shows_drawing = False

    @property
    def missing_tokenizers(self) -> list[str]:
        counter = self._editor.state.scenario.counter
        return still_to_load(ENCODINGS if self.tab == "counters" else [counter])

    @property
    def outcome(self) -> Outcome:
        scenario = self._editor.state.scenario
        if self._outcome is None or self._outcome.scenario is not scenario:
            self._outcome = self._packer.pack(scenario)
        return self._outcome

    def view(self, actions: Collection[str]) -> View:
        """What to show after `actions`."""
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
        drawing = self.drawing if self.shows_drawing else None
        return View(
            config=self._config,
            t=self._t,
            editor=self._editor,
            outcome=as_outcome(drawing, outcome) if drawing else outcome,
            tab=self.tab,
            page=self.page,
            slider_end=self._slider_end,
            sweep=self._sweep if self.tab == "sizes" else None,
            notice=self.notice,
            goals=[] if drawing else self._goals(),
            drawing=drawing,
            has_drawing=self.drawing is not None,
        )

    def render(self, view: View, actions: Collection[str]) -> str | dict[str, str]:
        # An action can put back a value that the page has typed over, so it redraws every field.
        self._parts.begin(afresh=not {"set", "slide", "drawn"}.issuperset(actions))
        return self._parts.finish(self._template.render(view=view, t=self._t, part=self._parts))

    def _goals(self) -> list[Goal]:
        if not (self._challenge and self.is_challenged):
            return []
        return self._challenge.goals(self.challenge_start, self.outcome)

    def resume_challenge(self) -> None:
        """After a reload, an attempt is known by differing from the start only where it may."""
        if self._challenge:
            now = self._editor.state.scenario
            self.is_challenged = now != self._editor.start and not any(
                self._challenge.forbidden_changes(self.challenge_start, now)
            )
