"""Take the body out of a curl command. The rest, with its API key, is left behind."""

import codecs
from contextlib import suppress

from whatfits.inputs.errors import InputError
from whatfits.patterns import re

_DATA = r"\s(?:-d|--json|--data(?:-raw|-binary|-ascii)?)(?:[\s=]|\\\r?\n)*"
_HERE_DOCUMENT = r"""<<-? *['"]?(\w++).*+\n((?s:.*?))(?:\n[ \t]*+\1\b|\Z)"""
# shlex takes the square of a word's length, and lacks the $'…' of a browser's "Copy as cURL".
_PIECE = r"""(?s)'([^']*+)'|\$'((?:[^'\\]++|\\.)*+)'|"((?:[^"\\]++|\\.)*+)"|\\([^\r\n])"""


def is_curl(text: str) -> bool:
    return bool(re.match(r"\s*(?:[$%>] )?curl(?:\.exe)?\s[\s\\]*(?:[-'\"$]|\S*[./:])", text))


def _shell_word(text: str, at: int) -> str:
    pieces: list[str] = []
    pattern = re.compile(_PIECE)
    while piece := pattern.match(text, at):
        single, escaped, double, character = piece.groups("")
        escaped = codecs.decode(escaped.encode("latin-1", "backslashreplace"), "unicode_escape")
        pieces += single, escaped, re.sub(r'\\([$`"\\])', r"\1", double), character
        at = piece.end()
    return "".join(pieces)


def curl_body(command: str) -> str:
    """The body stays on the same line as in the command, so that an error names the right one."""
    body, start = "", 0
    if option := re.search(_DATA + r"""(?=['"$@])""", command):
        if not command.startswith(("@-", '"$(cat'), option.end()):
            with suppress(UnicodeError):
                body, start = _shell_word(command, option.end()), option.end()
        elif document := re.search(_HERE_DOCUMENT, command):
            body, start = document[2], document.start(2)
    if not body.lstrip().startswith(("{", "[")):  # It is in a file or a variable.
        raise InputError("no_curl_body")
    return "\n" * command.count("\n", 0, start) + body
