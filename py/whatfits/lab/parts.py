"""Skip the parts of a drawing that the page already shows.

Rendering and patching a row takes longer than packing a whole lesson, and most edits change
few rows. A template wraps a part in `{% call part(id, *inputs) %}`. While the inputs stay equal,
an empty stand-in is sent, and the page leaves that element alone.
"""

from collections.abc import Callable

from markupsafe import Markup


class Parts:
    def __init__(self) -> None:
        self._shown: dict[str, object] = {}
        self._drawing: dict[str, object] = {}

    def begin(self, *, afresh: bool) -> None:
        self._shown, self._drawing = {} if afresh else self._drawing, {}

    def __call__(self, id: str, *inputs: object, caller: Callable[[], str]) -> Markup:
        """`inputs` must hold everything that the part shows. Parts do not nest."""
        self._drawing[id] = inputs
        if self._shown.get(id) == inputs:
            return Markup(f'<div id="{id}" data-same></div>')
        return Markup(f'<div id="{id}" class="part">{caller()}</div>')
