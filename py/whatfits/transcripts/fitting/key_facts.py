"""Find what a later call may need of a text: its ids, its fields, and whether it failed."""

from functools import lru_cache
from itertools import filterfalse
from string import ascii_letters

from whatfits.core.text.identifiers import find_identifiers
from whatfits.patterns import re
from whatfits.transcripts.fitting.failures import find_failure
from whatfits.transcripts.fitting.records import record_in
from whatfits.transcripts.model import KeyFacts, Part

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
# Either several lines such as "Status: cancelled", or else one sentence.
_OPENING = re.compile(
    r"\s*+((?:\w[\w -]{0,24}+[:=][^\n]{1,60}+\n){2,8}+"
    r"|[^\n]{1,120}?(?:[.!?](?= )|[。！？]|(?=\n)))"
)
# Ours come back when a framework keeps only what was sent.
_OWN_MARK = re.compile(r"\[(?:shortened by (\d{1,9}) tokens|ids from \d+ removed messages)")


def is_json(text: str) -> bool:
    """It goes by the first characters, so that "[INFO] started" is not taken for a list."""
    return text.startswith(("{", "[{", "[[", '["', "[\n"))


def has_marks(text: str) -> bool:
    return bool(_OWN_MARK.search(text))


def is_listing(text: str) -> bool:
    """Whether the text starts like a file whose lines are numbered."""
    return "\n" in text and len(_NUMBERED_LINE.findall(text, 0, 1000)) >= _SHORTEST_LISTING


def _words(text: str) -> list[str]:
    return text.encode(errors="replace").translate(_TO_WORDS).decode().split()


def _names(text: str) -> list[str]:
    """The words that are in snake_case or CamelCase."""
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
    """Return the ids, and the text without the numbered lines of any file that it shows."""
    identifiers = find_identifiers(re.sub(_TAGS, " ", text) if "</" in text else text)
    lines = _NUMBERED_LINE.findall(f"\n{text}") if text.count("\n") >= _SHORTEST_LISTING else []
    if len(lines) >= _SHORTEST_LISTING:
        listed = [*_outline(lines, _names(text)), *filterfalse(_is_attribute, identifiers)]
        return [*dict.fromkeys(listed)], _NUMBERED_LINE.sub("", f"\n{text}")
    if names := _names(text):
        joined = set(_words(" ".join(identifiers)))
        identifiers += [each for each in names if each not in joined]
    return identifiers, text


def _find_identifiers(text: str, kind: str) -> tuple[list[str], str]:
    """Return the ids, and the text in which to look for a failure."""
    if not is_json(text):
        return _identifiers(text)
    if _holds_code(text, kind):
        return _identifiers(_as_plain_text(text))[0], text
    return find_identifiers(text), text


def _facts_of(text: str, kind: str) -> KeyFacts:
    identifiers, own_words = _find_identifiers(text, kind)
    if kind != "result":
        return KeyFacts((*identifiers,))
    record = record_in(text)
    fields, verdict_text = record or ((), own_words)
    failure = find_failure(verdict_text)
    # A tool usually says first how it went, in whatever language.
    found = _OPENING.match(own_words, 0, 800)
    opening = found[1].strip() if found else ""
    is_headline = found and own_words.find(opening, found.end()) < 0 and opening[:1] not in "[{`"
    if not is_headline or opening in failure or (fields and re.search("[:=>]", opening)):
        opening = ""
    elif failure in opening:
        failure = ""
    quoted = frozenset(find_identifiers(" ".join([opening, *fields]).replace("=", " "))).union(
        fields
    )
    return KeyFacts((*identifiers,), failure, opening, fields, quoted)


def _find_facts(text: str, kind: str) -> KeyFacts:
    if is_json(text) or not has_marks(text):
        return _facts_of(text, kind)
    gone = sum(int(each or 0) for each in _OWN_MARK.findall(text))
    facts = _facts_of(_OWN_MARK.sub("\n[", text), kind)
    return facts._replace(tokens_gone_before=gone)


# An agent's loop brings the same texts again at every call.
_remembered_facts = lru_cache(maxsize=2048)(_find_facts)
forget_facts = _remembered_facts.cache_clear


def _facts(text: str, kind: str) -> KeyFacts:
    return (_remembered_facts if len(text) <= _LONGEST_REMEMBERED else _find_facts)(text, kind)


def identifiers_in(text: str) -> tuple[str, ...]:
    return _facts(text, "").identifiers


def facts_of(part: Part) -> KeyFacts:
    if part.facts is None:
        part.facts = _facts(part.text, part.kind)
    return part.facts
