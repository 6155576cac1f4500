"""Cut a text that has to stay: keep its start and its end, and list the ids from between."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from whatfits.core.text.identifiers import LONGEST, find_identifiers
from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import parse_json
from whatfits.transcripts.fitting.draft import SHORTENED, Draft, Rewrite, mark
from whatfits.transcripts.model import Part, as_json

_JOINER = "\u200d"
_SHORT_ARGUMENT = 60
_WORD_CHARACTERS = r"[\w.:/@#%=&?+\\-]*"


def _is_flag_letter(character: str) -> bool:
    return "\U0001f1e6" <= character <= "\U0001f1ff"


def _splits_a_character(text: str, at: int) -> bool:
    before, after = text[at - 1], text[at]
    return (
        _JOINER in (before, after)
        or unicodedata.category(after) in ("Mn", "Mc", "Me")  # Accents and variation selectors.
        or "\U0001f3fb" <= after <= "\U0001f3ff"  # Skin tones.
        or "\U000e0020" <= after <= "\U000e007f"  # The tags in a region's flag.
        or "\udc00" <= after <= "\udfff"
        or (_is_flag_letter(before) and _is_flag_letter(after))
    )


def _cut_point(text: str, at: int) -> int:
    """The nearest place before `at` that is inside neither an emoji nor an id."""
    backwards = text[max(0, at - LONGEST) : at][::-1]
    word = re.match(_WORD_CHARACTERS, backwards, re.ASCII)
    if word and word.end() < LONGEST:
        at -= word.end()
    while 0 < at < len(text) and _splits_a_character(text, at):
        at -= 1
    return at


def _ends(text: str, length: int) -> tuple[int, int]:
    """Where the cut starts and stops. A log's verdict is at its end, so a quarter is kept there."""
    head = _cut_point(text, length - length // 4)
    tail = _cut_point(text, len(text) - length // 4) if length >= 4 * _SHORT_ARGUMENT else len(text)
    return head, max(head, tail)


def fill_around(draft: Draft, part: Part, listed: Sequence[str], room: int, cause: str) -> Rewrite:
    """A mark that holds `listed`, with as much of the text around it as `room` allows."""
    text, note = part.text, mark(listed)

    def around(length: int, middle: str = "") -> str:
        head, tail = _ends(text, length)
        return " ".join(filter(None, (text[:head], middle, text[tail:])))

    spare = room - draft.count(note)
    length = min(len(text) - 1, len(text) * spare // max(1, part.cost))
    length = draft.most_that_fit(length, around, spare - 2)
    shown = set(find_identifiers(around(length))) if length else set()
    shorter = around(length, mark([each for each in listed if each not in shown]))
    if (cost := draft.count(shorter)) > room:  # A tokenizer can charge more for joined text.
        return draft.listing(listed, cause)
    return Rewrite(shorter, cost, cause, listed)


def _with_strings_cut(value: Any, length: int) -> Any:
    if isinstance(value, str) and len(value) > length + _SHORT_ARGUMENT:
        return f"{value[: _cut_point(value, length)]} {SHORTENED}".lstrip()
    if isinstance(value, list):
        return [_with_strings_cut(each, length) for each in value]
    if isinstance(value, dict):
        return {name: _with_strings_cut(each, length) for name, each in value.items()}
    return value


def _cut_arguments(draft: Draft, part: Part, room: int) -> Rewrite:
    """Only long strings are cut, so that JSON stays JSON with the same fields."""
    try:
        value, is_json = parse_json(part.text), True
    except InputError:
        value, is_json = part.text, False

    def shorter(length: int) -> str:
        cut = _with_strings_cut(value, length)
        return part.text if cut == value else as_json(cut) if is_json else str(cut)

    text = shorter(draft.most_that_fit(len(part.text), shorter, room))
    return Rewrite(text, draft.count(text), "cut")


def _cut(draft: Draft, part: Part, room: int) -> Rewrite:
    if part.kind == "call":
        return _cut_arguments(draft, part, room)
    listed = draft.best_of(part.identifiers(), room * 3 // 4)
    return fill_around(draft, part, listed, room, "cut")


def least_cost(draft: Draft, part: Part) -> int:
    if part.kind == "call":
        return min(part.cost, _cut_arguments(draft, part, 0).cost)
    return min(part.cost, draft.count(SHORTENED))


def cut_to_fit(draft: Draft, least: dict[Part, int], room: int) -> None:
    """Share `room` evenly among the parts. What a small one does not need goes to the others."""
    spare = room - sum(least.values())
    parts = sorted(least, key=lambda part: part.cost - least[part])
    for n, part in enumerate(parts):
        share = least[part] + spare // (len(parts) - n)
        if part.cost > share:
            draft.shrink(part, _cut(draft, part, share))
        spare -= draft.cost(part) - least[part]
