"""Take the body out of a curl command. The rest, with its API key, is left behind."""

import codecs
import re
import shlex

from whatfits.inputs.errors import InputError

_DATA = r"\s(?:-d|--json|--data(?:-raw|-binary|-ascii)?)(?:[\s=]|\\\r?\n)*"
_HERE_DOCUMENT = r"""<<-?\s*['"]?(\w+)['"]?.*\n((?s:.*?))\n\s*\1\b"""
_ESCAPED_STRING = r"\$'((?:[^'\\]++|\\.)*+)'"  # As a browser's "Copy as cURL" writes it.


def is_curl(text: str) -> bool:
    return bool(re.match(r"\s*(?:[$%>] )?curl(?:\.exe)?\s", text))


def curl_body(command: str) -> str:
    if not (option := re.search(_DATA + r"""(?=['"$@])""", command)):
        raise InputError("no_curl_body")
    rest = command[option.end() :]
    try:
        if escaped := re.match(_ESCAPED_STRING, rest):
            return codecs.decode(escaped[1].encode("latin-1", "backslashreplace"), "unicode_escape")
        if re.match(r'@-|"\$\(cat', rest) and (document := re.search(_HERE_DOCUMENT, command)):
            return document[2]
        words = shlex.shlex(rest, posix=True)
        words.whitespace_split, words.commenters = True, ""
        body = words.get_token() or ""
    except ValueError:
        raise InputError("no_curl_body") from None
    if not body.lstrip().startswith(("{", "[")):  # It is in a file or a variable.
        raise InputError("no_curl_body")
    return body
