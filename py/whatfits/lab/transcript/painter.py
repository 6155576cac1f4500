"""Fits the open conversation for drawing, and knows which of its messages are in view."""

from collections.abc import Collection

from whatfits.lab.shared.counting import still_to_load
from whatfits.lab.shared.painter import Painter
from whatfits.lab.shared.view import Notice
from whatfits.lab.transcript.billing import Billing
from whatfits.lab.transcript.opened import Fit, Opened
from whatfits.lab.transcript.settings import Fitting
from whatfits.lab.transcript.view import TranscriptView


class TranscriptPainter(Painter[Fitting]):
    opened: Opened
    page = 0
    unfolded: frozenset[str] = frozenset()
    """The keys of the messages whose text is shown."""
    paste_notice: Notice | None = None
    _fit: tuple[object, Fit] | None = None
    _billing: tuple[object, Billing] | None = None

    @property
    def missing_tokenizers(self) -> list[str]:
        return still_to_load([self.editor.state.scenario.counter])

    @property
    def is_paste_refused(self) -> bool:
        """Then the box holds another text than the one that is drawn."""
        return self.notice is not None and self.notice is self.paste_notice

    @property
    def fit(self) -> Fit:
        choices = self.editor.state.scenario
        inputs = self.opened, choices.usable, choices.pins, choices.stable
        if self._fit is None or self._fit[0] != inputs:
            self._fit = inputs, self.opened.fit(*inputs[1:])
        return self._fit[1]

    def _billing_so_far(self, is_idle: bool) -> Billing:
        """An edit is drawn first, unless the bill is quick too."""
        choices = self.editor.state.scenario
        inputs = self.opened, choices.usable, choices.pins
        if self._billing is None or self._billing[0] != inputs:
            self._billing = inputs, Billing(*inputs)
        billing = self._billing[1]
        billing.choose(choices.call)
        if is_idle or billing.is_quick:
            billing.advance()
        return billing

    def view(self, actions: Collection[str]) -> TranscriptView:
        common = self._config, self._t, self.editor, self.notice
        shown = self.opened, self.fit, self.page, self.unfolded
        return TranscriptView(
            *common, *shown, self.is_paste_refused, self._billing_so_far(not actions)
        )
