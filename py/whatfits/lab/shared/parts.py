"""Send only the parts of a drawing that the page does not already show.

Rendering and patching a row takes longer than packing a whole lesson, and most edits change
little. A template wraps a part in `{% call part(id, *inputs) %}`, and it is rendered again only
when the inputs differ. What lies around the parts, the outline, is rendered every time.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from markupsafe import Markup


class Same:
    """An input that is compared by identity, where comparing its contents would take too long."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._value is self._value


@lru_cache(maxsize=512)
def _stand_in(id: str) -> Markup:
    return Markup(f'<div id="{id}" data-same></div>')


class Parts:
    def __init__(self) -> None:
        self._shown: dict[str, object] = {}
        self._drawing: dict[str, object] = {}
        self._changed: dict[str, str] = {}
        self._outline = ""
        self._insides: dict[str, str] = {}

    def begin(self, *, afresh: bool) -> None:
        self._shown, self._drawing, self._changed = {} if afresh else self._drawing, {}, {}
        if afresh:
            self._outline = ""

    def __call__(self, id: str, *inputs: object, caller: Callable[[], str]) -> Markup:
        """`inputs` must hold everything that the part shows. Parts do not nest."""
        self._drawing[id] = inputs
        if self._shown.get(id) != inputs:
            self._changed[id] = caller()
        return _stand_in(id)

    def finish(self, outline: str) -> str | dict[str, str]:
        """The inside of each changed part by its id; or, if the outline changed, one whole HTML.

        In that, a part that is unchanged is an empty stand-in, which the page leaves alone.
        """
        self._insides |= self._changed
        if outline == self._outline:
            return self._changed
        self._outline = outline
        return self._filled(self._changed)

    @property
    def whole(self) -> str:
        """The last drawing, with no stand-in."""
        return self._filled(self._insides)

    def _filled(self, insides: Mapping[str, str]) -> str:
        def fill(stand_in: re.Match[str]) -> str:
            inside = insides.get(stand_in[1])
            return (
                stand_in[0]
                if inside is None
                else f'<div id="{stand_in[1]}" class="part">{inside}</div>'
            )

        return re.sub(r'<div id="([^"]+)" data-same></div>', fill, self._outline)
