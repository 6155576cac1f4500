"""What a later call may need of a text: its ids, the names in its code, and how it failed."""

from functools import lru_cache
from itertools import filterfalse
from string import ascii_letters

from whatfits.core.text.identifiers import find_identifiers
from whatfits.patterns import re
from whatfits.transcripts.fitting.failures import find_failure
from whatfits.transcripts.model import Gist, Part

_LONGEST_VALUE = 24
_LONGEST_REMEMBERED = 20_000
_SHORTEST_LISTING = 8
_ESCAPES = {"n": "\n", "t": "\t"}
_TAGS = r"</\w+>|<returncode>0(?=<)"
# Bytes are sorted many times faster than a pattern can search them.
_TO_WORDS = bytes(c if c == ord("_") or bytes([c]).isalnum() else ord(" ") for c in range(256))
_TO_CASES = bytes.maketrans(ascii_letters.encode(), b"a" * 26 + b"A" * 26)
_is_name = re.compile(r"(?=\D.{3,79}\Z)(?:[^_]*+_++[^_]|.*[a-z][A-Z])").match
_is_attribute = re.compile(r"[A-Za-z_]\w*(?:[.=][A-Za-z_]\w*)+(?<!\.py)\Z").match
# An id or an amount belongs to its result. A name, a path or a line need be listed only once.
is_said_once = re.compile(rf"\D*+\Z|.{{{_LONGEST_VALUE + 1}}}|\d+:\D").match
_DEFINITION = re.compile(r"\s*+(?:\w+ )?(?:def|class|function|func|fn|struct|interface) (\w+)")
_NUMBERED_LINE = re.compile(r"\n *+(\d{1,5})[:→\t|](?!\d)(.*)")


def is_listing(text: str) -> bool:
    """A quick look at its start, for a file whose lines are numbered."""
    return "\n" in text and len(_NUMBERED_LINE.findall(text, 0, 1000)) >= _SHORTEST_LISTING


def _words(text: str) -> list[str]:
    return text.encode(errors="replace").translate(_TO_WORDS).decode().split()


def _names(text: str) -> list[str]:
    """Those in snake_case and CamelCase."""
    has_capitals = b"aA" in text.encode(errors="replace").translate(_TO_CASES)
    if not (has_capitals or "_" in text):
        return []
    words = dict.fromkeys(_words(text))
    return [w for w in words if ("_" in w or (has_capitals and not w.islower())) and _is_name(w)]


def _outline(lines: list[tuple[str, str]], names: list[str]) -> list[str]:
    """Where a listing starts and ends, and the line on which each name is first: `82:get_user`."""
    waiting, outline = set(names), [lines[0][0]]
    for number, line in lines:
        new = [*filter(waiting.__contains__, _words(line))]
        if defined := _DEFINITION.match(line):
            new.insert(0, defined[1])
        if new:
            waiting.difference_update(new)
            outline += (f"{number}:{new[0]}", *(each for each in new if each != new[0]))
    return [*outline, lines[-1][0], *filter(waiting.__contains__, names)]


def _as_plain_text(json_text: str) -> str:
    values = re.sub(r'"\w+":', " ", json_text)
    return " " + re.sub(r'\\([nt"\\])', lambda escape: _ESCAPES.get(escape[1], escape[1]), values)


def _holds_code(json_text: str, kind: str) -> bool:
    """A record's values are not searched for names. Code has lines, or is a call's command."""
    if kind == "call" and json_text.count(" ") > json_text.count(": ") + json_text.count(", "):
        return True
    return "\\n" in json_text


def _identifiers(text: str) -> tuple[list[str], str]:
    """With the part of the text that is the tool's own words, and not a file's."""
    identifiers = find_identifiers(re.sub(_TAGS, " ", text) if "</" in text else text)
    lines = _NUMBERED_LINE.findall(f"\n{text}") if text.count("\n") >= _SHORTEST_LISTING else []
    if len(lines) >= _SHORTEST_LISTING:
        listed = [*_outline(lines, _names(text)), *filterfalse(_is_attribute, identifiers)]
        return [*dict.fromkeys(listed)], _NUMBERED_LINE.sub("", f"\n{text}")
    if names := _names(text):
        joined = set(_words(" ".join(identifiers)))
        identifiers += [each for each in names if each not in joined]
    return identifiers, text


def _gist(text: str, kind: str) -> Gist:
    if not text.startswith(("{", "[{", "[[", '["', "[\n")):
        identifiers, text = _identifiers(text)
    elif _holds_code(text, kind):
        identifiers, _ = _identifiers(_as_plain_text(text))
    else:
        identifiers = find_identifiers(text)
    failure = find_failure(text) if kind == "result" else ""
    return Gist((*identifiers,), failure)


# An agent's loop brings the same texts again at every call.
_remembered_gist = lru_cache(maxsize=2048)(_gist)
forget_gists = _remembered_gist.cache_clear


def _find(text: str, kind: str) -> Gist:
    return (_remembered_gist if len(text) <= _LONGEST_REMEMBERED else _gist)(text, kind)


def identifiers_in(text: str) -> tuple[str, ...]:
    return _find(text, "").identifiers


def gist_of(part: Part) -> Gist:
    if part.gist is None:
        part.gist = _find(part.text, part.kind)
    return part.gist
