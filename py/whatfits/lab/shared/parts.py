"""Send only the parts of a drawing that the page does not already show.

Patching the page takes longer than packing a whole lesson, and most edits change little. So a
template wraps a piece in `{% call part(id) %}`, and it is sent only when its HTML has changed.
What lies around the parts is the outline. Parts do not nest.
"""

import re
from collections.abc import Callable, Mapping

from markupsafe import Markup

_PLACEHOLDER = re.compile(r'<div id="([^"]+)" data-same></div>')


def _placeholder(id: str) -> Markup:
    return Markup(f'<div id="{id}" data-same></div>')


def _filled(outline: str, insides: Mapping[str, str]) -> str:
    def fill(placeholder: re.Match[str]) -> str:
        id = placeholder[1]
        if id not in insides:
            return placeholder[0]
        return f'<div id="{id}" class="part">{insides[id]}</div>'

    return _PLACEHOLDER.sub(fill, outline)


class Parts:
    def __init__(self, rewrite: Callable[[str], str] = str) -> None:
        self._rewrite = rewrite
        """Applied to all the HTML that goes out."""
        self._outline = ""
        self._shown: dict[str, str] = {}
        self._drawn: dict[str, str] = {}
        self._last_views: dict[str, object] = {}
        self._views: dict[str, object] = {}

    def __call__(self, id: str, caller: Callable[[], str]) -> Markup:
        self._drawn[id] = caller()
        return _placeholder(id)

    def of(self, id: str, macro: Callable[[object], str], view: object) -> Markup:
        """A part that is slow to render, and so is rendered only when its own `view` changes.

        The macro is imported from another template, so it can see nothing but that view.
        """
        is_unchanged = id in self._shown and self._last_views[id] == view
        self._drawn[id] = self._shown[id] if is_unchanged else macro(view)
        self._views[id] = view
        return _placeholder(id)

    def resend_all(self) -> None:
        self._outline, self._shown = "", {}

    def finish(self, outline: str) -> str | dict[str, str]:
        """The inside of each changed part, by its id. If the outline changed, one whole HTML.

        In that HTML an unchanged part is an empty placeholder, which the page leaves alone.
        """
        changed = {id: html for id, html in self._drawn.items() if self._shown.get(id) != html}
        self._shown, self._last_views, self._drawn, self._views = self._drawn, self._views, {}, {}
        if outline == self._outline:
            return {id: self._rewrite(html) for id, html in changed.items()}
        self._outline = outline
        return self._rewrite(_filled(outline, changed))

    @property
    def whole(self) -> str:
        """The last drawing, with no placeholder."""
        return self._rewrite(_filled(self._outline, self._shown))
