"""Cut a text that has to stay: keep its start and its end, and list the ids from between."""

import re
import unicodedata
from collections.abc import Callable, Sequence, Set
from itertools import filterfalse
from typing import Any

from whatfits.core.text.identifiers import LONGEST
from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import parse_json_values
from whatfits.transcripts.fitting.draft import SHORTENED, Draft, Rewrite, mark
from whatfits.transcripts.fitting.gists import gist_of, identifiers_in
from whatfits.transcripts.model import Part, as_json

_JOINER = "\u200d"
_SHORT_ARGUMENT = 60
LONG_ARGUMENT = 4 * _SHORT_ARGUMENT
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
    tail = _cut_point(text, len(text) - length // 4) if length >= LONG_ARGUMENT else len(text)
    return head, max(head, tail)


def fill_around(draft: Draft, part: Part, listed: Sequence[str], room: int, cause: str) -> Rewrite:
    """A mark that holds `listed`, with as much of the text around it as `room` allows."""
    text, failure = part.text, gist_of(part).failure

    def around(length: int, middle: str = "") -> str:
        head, tail = _ends(text, length)
        return " ".join(filter(None, (text[:head].rstrip(" "), middle, text[tail:])))

    spare = room - draft.count(mark(listed, failure))
    length = min(len(text) - 1, len(text) * spare // max(1, part.cost))
    length = draft.most_that_fit(length, around, spare - 2)
    shown = around(length)
    hidden = [*filterfalse({*identifiers_in(shown)}.__contains__, listed)]
    shorter = around(length, mark(hidden, "" if failure in shown else failure))
    if (cost := draft.count(shorter)) > room:  # A tokenizer can charge more for joined text.
        return draft.listing(part, listed, cause)
    return Rewrite(shorter, cost, cause, listed, is_partial=True)


def _with_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_with_strings(each, change) for each in value]
    if isinstance(value, dict):
        return {name: _with_strings(each, change) for name, each in value.items()}
    return value


def _arguments_changer(part: Part) -> Callable[[Callable[[str], str]], str]:
    """Only strings are changed, so that JSON stays JSON with the same fields."""
    try:
        values = parse_json_values(part.text)
    except InputError as error:
        if error.code != "not_json":  # It is JSON, which could not be written back as it was.
            return lambda change: part.text
        values = []
    if len(values) != 1:
        return lambda change: change(part.text)

    def changed(change: Callable[[str], str]) -> str:
        value = _with_strings(values[0], change)
        return part.text if value == values[0] else as_json(value)

    return changed


def shorten_arguments(draft: Draft, part: Part, said: Set[str]) -> Rewrite:
    """A long string keeps its start, which for a command says what it did, and its ids."""
    kept: dict[str, None] = {}

    def shortened(text: str) -> str:
        start = text
        if len(text) > LONG_ARGUMENT:
            start = text[: _cut_point(text, _SHORT_ARGUMENT)].rstrip()
        kept.update(dict.fromkeys(identifiers_in(start)))
        if start is text:
            return text
        own = [each for each in identifiers_in(text) if each not in said and each not in kept]
        kept.update(dict.fromkeys(own))
        return f"{start} {mark(own)}".lstrip()

    text = _arguments_changer(part)(shortened)
    return Rewrite(text, draft.count(text), "shortened", [*kept])


def _cut_arguments(draft: Draft, part: Part, room: int) -> Rewrite:
    changed = _arguments_changer(part)

    def shorter(length: int) -> str:
        return changed(
            lambda text: (
                f"{text[: _cut_point(text, length)]} {SHORTENED}".lstrip()
                if len(text) > length + _SHORT_ARGUMENT
                else text
            )
        )

    text = shorter(draft.most_that_fit(len(part.text), shorter, room))
    return Rewrite(text, draft.count(text), "cut", identifiers_in(text), is_partial=True)


def cut(draft: Draft, part: Part, room: int) -> Rewrite:
    if part.kind == "call":
        return _cut_arguments(draft, part, room)
    if part.kind == "media":
        return draft.listing(part, (), "cut")
    gist = gist_of(part)
    quoted = draft.count(gist.failure) + 1 if gist.failure else 0
    listed = draft.best_of(gist.identifiers, (room - quoted) * 3 // 4)
    return fill_around(draft, part, listed, room, "cut")


def least(draft: Draft, part: Part) -> Rewrite:
    return _cut_arguments(draft, part, 0) if part.kind == "call" else draft.listing(part, (), "cut")


def cut_to_fit(draft: Draft, leasts: dict[Part, int], room: int) -> None:
    """Share `room` evenly among the parts. What a small one does not need goes to the others."""
    spare = room - sum(leasts.values())
    parts = sorted(leasts, key=lambda part: draft.cost(part) - leasts[part])
    for n, part in enumerate(parts):
        share = leasts[part] + spare // (len(parts) - n)
        if draft.cost(part) > share:
            shorter = cut(draft, part, share)
            draft.shrink(part, shorter if shorter.cost <= share else least(draft, part))
        spare -= draft.cost(part) - leasts[part]
