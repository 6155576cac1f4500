"""How a view of any widget becomes HTML."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Generic

import jinja2

from whatfits.lab.shared.config import WidgetConfig
from whatfits.lab.shared.editor import Editor
from whatfits.lab.shared.kind import S
from whatfits.lab.shared.parts import Parts
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.view import Notice, View

_LEAVE_THE_FIELDS_ALONE = {"set", "slide", "drawn", "seek", "tick", "answered", "model", "vectors"}


class Painter(ABC, Generic[S]):
    def __init__(
        self, config: WidgetConfig, editor: Editor[S], t: Strings, environment: jinja2.Environment
    ) -> None:
        self._config, self.editor, self._t = config, editor, t
        self._template = environment.get_template(f"{config.kind}/body.html")
        self._parts = Parts()
        self.notice: Notice | None = None
        self.slider_end = 0

    @abstractmethod
    def view(self, actions: Collection[str]) -> View:
        """What to show after `actions`."""

    @property
    def missing_tokenizers(self) -> list[str]:
        return []

    @property
    def html(self) -> str:
        """All of what was last rendered."""
        return self._parts.whole

    def render(self, view: View, actions: Collection[str]) -> str | dict[str, str]:
        # An action can put back a value that the page has typed over, so it redraws every field.
        self._parts.begin(afresh=not _LEAVE_THE_FIELDS_ALONE.issuperset(actions))
        return self._parts.finish(self._template.render(view=view, t=self._t, part=self._parts))
