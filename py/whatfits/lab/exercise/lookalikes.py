"""Explain a syntax error that comes of a character which only looks like one of Python's.

Word processors, web pages and input methods put such characters in. Inside a string or a comment
they do no harm, so Python's own parser decides whether one is to blame.
"""

import ast
import re
import unicodedata

_QUOTES = dict.fromkeys("“”„‟″«»＂「」『』〝〞", '"') | dict.fromkeys("‘’‚‛′´＇", "'")
_SIGNS = dict(zip("。、【】〔〕《》〈〉×÷‐‑–—−", ".,[][]<><>*/-----", strict=True))
_PLAIN = _QUOTES | _SIGNS | {"≤": "<=", "≥": ">=", "≠": "!=", "→": "->"}
_MOST_TRIES = 20


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Zs", "Zl", "Zp", "Cf")


def _plain(character: str) -> str:
    """What to type in its place. A character that looks like none of Python's stays as it is."""
    if _is_invisible(character):
        return " " if character.isspace() else ""
    plain = _PLAIN.get(character) or unicodedata.normalize("NFKC", character)
    return plain if plain.isascii() else character


def _syntax_error(lines: list[str]) -> SyntaxError | None:
    try:
        ast.parse("\n".join(lines))
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError()
    return None


def _culprit(lines: list[str], number: int, message: str) -> str | None:
    if named := re.search(r"invalid .*character.*U\+([0-9A-F]+)", message):
        return chr(int(named[1], 16))
    # Python names no character for a string that ends in a curly quote, or for a bad indent. So
    # retype more and more of the line, from its end, until Python gets past it.
    line = lines[number - 1]
    places = [n for n, each in enumerate(line) if _plain(each) != each]
    for place in places[::-1][:_MOST_TRIES]:
        retyped = line[:place] + "".join(map(_plain, line[place:]))
        error = _syntax_error([*lines[: number - 1], retyped, *lines[number:]])
        if not error or (error.lineno or 0) > number:
            return line[place]
    return None


def find_lookalike(code: str) -> tuple[str, str] | None:
    """The feedback code, and a text that shows the character in its line and what to type."""
    lines = re.split(r"\r\n?|\n", code)
    error = _syntax_error(lines)
    if not (error and error.lineno and error.lineno <= len(lines)):
        return None
    character = _culprit(lines, error.lineno, error.msg)
    if character is None or _plain(character) == character:
        return None
    line = lines[error.lineno - 1][:300]
    if _is_invisible(character):
        feedback_code = "invisible-space" if character.isspace() else "invisible-character"
        return feedback_code, line.replace(character, f"[U+{ord(character):04X}]")
    feedback_code = "curly-quote" if character in _QUOTES else "full-width"
    return feedback_code, f"{line.strip()}\n\n{character}  →  {_plain(character)}"
