"""Turn chosen items into prompt text, each inside a wrapper that says what it is.

A wrapper keeps an item's origin visible. It does not stop a model from obeying what is inside.
"""

import re
from collections.abc import Iterable
from html import escape

from whatfits.core.items import ContextItem
from whatfits.core.selection import Selection

_BREAKS_A_LINE = re.compile("[\x00-\x1f\x85\u2028\u2029]")


def _attribute(value: str) -> str:
    return _BREAKS_A_LINE.sub(lambda match: f"&#{ord(match[0])};", escape(value))


def render_item(item: ContextItem) -> str:
    """Wrap one item. With `<`, `>` and `&` escaped, its content cannot close the wrapper."""
    return (
        f'<context kind="{_attribute(item.kind)}" source="{_attribute(item.provenance)}"'
        f' key="{_attribute(item.key)}">\n{escape(item.content, quote=False)}\n</context>\n'
    )


def render_items(items: Iterable[ContextItem]) -> str:
    return "".join(map(render_item, items))


def render_context(selection: Selection) -> str:
    """The prompt text, in prompt order."""
    return render_items(selection.prompt_items)
