"""What compiled templates escape with. MarkupSafe's own is slow in a browser, which has no C."""

from collections.abc import Sequence

import markupsafe
from jinja2 import runtime
from markupsafe import Markup


def escape(value: object) -> str:
    """Gives a plain str, which is all that a template's output needs."""
    if type(value) is str:
        text = value.replace("&", "&amp;").replace(">", "&gt;").replace("<", "&lt;")
        return text.replace("'", "&#39;").replace('"', "&#34;")
    if type(value) is Markup:
        return value
    return str(value) if type(value) is int else markupsafe.escape(value)


def markup_join(values: Sequence[object]) -> str:
    for each in values:
        if type(each) is not str:
            return runtime.markup_join(values)
    return "".join(values)  # type: ignore[arg-type]
