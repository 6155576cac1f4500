from functools import lru_cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


@lru_cache(maxsize=512)  # Each language, each embed and each preview shows the same code again.
def highlighted(code: str) -> Markup:
    """Python code as HTML, for the inside of a <pre>."""
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip("\n"))
