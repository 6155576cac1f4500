"""What a lesson's widget shows besides its scenario: a tab, a challenge, the learner's function."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import jinja2

from whatfits.lab.answers.known import KnownAnswers
from whatfits.lab.answers.panel import Panel
from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.controls import InView
from whatfits.lab.shared.drawing import Drawing
from whatfits.lab.shared.editor import Editor
from whatfits.lab.shared.kind import S, WidgetKind
from whatfits.lab.shared.painter import Painter
from whatfits.lab.shared.scenario_view import ScenarioView
from whatfits.lab.shared.strings import Strings


def _control_for(place: str) -> str:
    """A row always shows its text, its priority and whether it is required."""
    key, _, name = place.rpartition(".")
    return "items" if key and name not in ("content", "priority", "required") else name


class ScenarioPainter(Painter[S]):
    def __init__(
        self,
        kind: WidgetKind[S],
        config: WidgetConfig,
        editor: Editor[S],
        t: Strings,
        environment: jinja2.Environment,
    ) -> None:
        super().__init__(config, editor, t, environment)
        self.kind = kind
        self._challenge = kind.challenge(**config.challenge) if config.challenge else None
        changes = self._challenge.start if self._challenge else {}
        self.challenge_start = kind.vary(editor.start, changes)

        self.in_view = InView(config, kind.tabs)
        self.tab, self.picture = config.tabs[0], config.picture
        self.drawing: Drawing | None = None
        """The latest result of the learner's function, once a Check has run it."""
        self.shows_drawing = False
        self.answers = KnownAnswers(config.recorded)

    @property
    def tab(self) -> str:
        """Empty while there is none in view."""
        return self._tab if self._tab in (tabs := self.in_view.tabs) else next(iter(tabs), "")

    @tab.setter
    def tab(self, name: str) -> None:
        self._tab = name

    @abstractmethod
    def view(self, actions: Collection[str]) -> ScenarioView: ...

    def stand_in(self) -> Drawing:
        """What to draw for the moment until the learner's function has answered."""
        return Drawing(is_stand_in=True)

    def resume_challenge(self) -> None:
        """After a reload, an attempt is known by differing from the start only where it may."""
        if self._challenge:
            now = self.editor.state.scenario
            is_challenged = now != self.editor.start and not any(
                self._challenge.forbidden_changes(self.challenge_start, now)
            )
            self.editor.state = replace(self.editor.state, is_challenged=is_challenged)
            if is_challenged:
                self.offer_the_challenges_controls()

    def offer_the_challenges_controls(self) -> None:
        if challenge := self._challenge:
            self.in_view.add(
                [*map(_control_for, challenge.may_change), *challenge.start.get("adds", ())]
            )

    @property
    def is_mid_challenge(self) -> bool:
        if not (self._challenge and self.editor.state.is_challenged):
            return False
        if self.missing_tokenizers:
            return True
        outcome = self.kind.outcome(self.editor.state.scenario)
        return not all(each.is_met for each in self._challenge.goals(self.challenge_start, outcome))

    @property
    def shown_drawing(self) -> Drawing | None:
        return self.drawing if self.shows_drawing else None

    @property
    def _idea(self) -> str:
        return self.picture

    def _common(self, outcome: object, panel: Panel | None) -> dict[str, Any]:
        """The fields of every ScenarioView."""
        drawing = self.shown_drawing
        challenge = self._challenge if self.editor.state.is_challenged and not drawing else None
        return {
            "config": self._config,
            "t": self._t,
            "editor": self.editor,
            "tab": self.tab,
            "notice": self.notice,
            "goals": challenge.goals(self.challenge_start, outcome) if challenge else [],
            "drawing": drawing,
            "has_drawing": self.drawing is not None,
            "in_view": self.in_view,
            "idea": self._idea,
            "panel": panel,
            "answers": self.answers,
        }
