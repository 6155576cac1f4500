"""Turn chosen items into prompt text, each inside a wrapper that says what it is.

A wrapper keeps an item's origin visible. It does not stop a model from obeying what is inside.
"""

import re
from collections.abc import Callable, Iterable
from html import escape

from whatfits.core.items import ContextItem, Selection

_SYSTEM_KINDS = ("instructions", "tools", "example", "format")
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


def speaks_for_the_application(item: ContextItem) -> bool:
    """Authority comes from who wrote an item. No priority can buy it."""
    return item.provenance == "application" and item.kind in _SYSTEM_KINDS


def to_messages(
    items: Iterable[ContextItem], render: Callable[[ContextItem], str] = render_item
) -> list[dict[str, str]]:
    """Chat messages for a selection's `prompt_items`.

    The application's own instructions make the system message. All else is a user message.
    """
    if isinstance(items, Selection):
        raise TypeError("to_messages takes items: pass selection.prompt_items")
    by_role: dict[str, list[ContextItem]] = {"system": [], "user": []}
    for item in items:
        by_role["system" if speaks_for_the_application(item) else "user"].append(item)
    texts = {role: "".join(map(render, own)) for role, own in by_role.items()}
    return [{"role": role, "content": text} for role, text in texts.items() if text]
