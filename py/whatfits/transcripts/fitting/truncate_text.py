"""Cut a text that has to stay: keep its start and its end, and put a mark between them."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, filterfalse, takewhile
from typing import Any

from whatfits.core.text.identifiers import LONGEST
from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import parse_json_values
from whatfits.transcripts.fitting.draft import Draft, Rewrite, mark, tokens_left_out
from whatfits.transcripts.fitting.key_facts import facts_of, identifiers_in
from whatfits.transcripts.model import Part, Wrap, as_json

LONG_ARGUMENT = 240
"""Characters. A shorter value is left as it is."""
_JOINER = "\u200d"
_WORD_CHARACTERS = r"[\w.:/@#%=&?+\\-]*"
_LINE_END = r"\n|\\n|(?<=\}, )(?=\{)"  # The last parts the dicts in a printed Python list.
_FEWEST_RECORDS = 4
_MOST_FIELDS = 40
"""An object with more is a table, whose names are its records' keys."""
_SHARE_FOR_IDS = 1 / 10
"""Of a cut text's room. An id says little without the words around it."""
_CODE = re.compile(
    r"```|~~~|<[a-z_]+[ =>]|[;{\\]$|^[\w.]+\(.*\)$"
    r"|^(?:  |\t|[\[{<]|#!|\$ |[\w.]+ ?= |(?:def|class|import|from|function|const|SELECT) )",
    re.MULTILINE,
)


def holds_code(reply: str) -> bool:
    return bool(_CODE.search(reply))


def _json_values(text: str) -> list[Any] | None:
    """It is empty for what is not JSON, and None for JSON that could not be written back."""
    try:
        return parse_json_values(text)
    except InputError as error:
        return [] if error.code == "not_json" else None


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
        or "\\u" in text[max(0, at - 5) : at + 1]  # JSON's escape for one character.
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


def _ends(text: str, length: int) -> tuple[str, str]:
    """The start and the end that are kept, in whole lines where the text has lines.

    A log's verdict is at its end, so a quarter of `length` is kept there.
    """
    head = text[: _cut_point(text, length - length // 4)]
    tail = text[max(len(head), _cut_point(text, len(text) - length // 4)) :]
    breaks = [each.end() for each in re.finditer(_LINE_END, head)]
    if breaks and 2 * breaks[-1] > len(head):
        head = head[: breaks[-1]]
    if (first := re.search(_LINE_END, tail)) and 2 * first.start() < len(tail):
        tail = tail[first.start() :]
    return head, tail if length >= LONG_ARGUMENT else ""


def _joined(head: str, middle: str, tail: str) -> str:
    head = head.rstrip(" ")
    before = "" if head.endswith("\n") else " "
    after = "" if tail.startswith("\n") else " "
    return f"{head}{before}{middle}{after}{tail}".strip(" ")


def largest_size(sizes: list[int], excess: int) -> int:
    """The largest size such that cutting each of `sizes` down to it saves `excess`."""
    sizes, total = sorted(sizes, reverse=True), 0
    for count, size in enumerate(sizes, start=1):
        total += size
        if count == len(sizes) or (total - excess) // count >= sizes[count]:
            return (total - excess) // count
    return 0


class _JsonCutter:
    """Cuts a JSON value so that it stays JSON, with whole records and the tool's own spacing."""

    def __init__(self, part: Part) -> None:
        start = part.text[:500]
        separators = (", ", ": ") if '": ' in start or ", " in start else (",", ":")
        self.dump = json.JSONEncoder(ensure_ascii=False, separators=separators).encode
        self._part, self._tokens_a_character = part, 0.0

    def text_within(self, value: Any, length: int) -> str:
        self._tokens_a_character = self._part.cost / len(self.dump(value))
        return self.dump(self._within(value, length))

    def _mark(self, characters: int, note: str = "") -> str:
        return mark(max(1, round(characters * self._tokens_a_character)), note=note)

    def _within(self, value: Any, length: int) -> Any:
        size = len(self.dump(value))
        if size <= max(length, LONG_ARGUMENT):
            return value
        if isinstance(value, str):
            head, tail = _ends(value, min(len(value) - 1, max(0, length)))
            failure = facts_of(self._part).failure
            is_hidden = failure in value and failure not in head + tail
            gap = self._mark(size - len(head + tail)) + (f" {failure}" if is_hidden else "")
            return _joined(head, gap, tail)
        if isinstance(value, list):
            return self._ends_of(value, size, length, lambda gap: gap)
        if isinstance(value, dict) and len(value) > _MOST_FIELDS:
            return dict(
                self._ends_of([*map(list, value.items())], size, length, lambda gap: [gap, None])
            )
        if isinstance(value, dict):
            longest = largest_size([len(self.dump(each)) for each in value.values()], size - length)
            return {name: self._within(each, longest) for name, each in value.items()}
        return value

    def _ends_of(self, records: list[Any], size: int, length: int, as_record: Wrap) -> list[Any]:
        head = self._that_fit(records, length - length // 4)
        head = head or self._that_fit(records[:1], length)
        tail = self._that_fit(records[: len(head) : -1], length - len(self.dump(head)))[::-1]
        head = head or [self._within(records[0], length)]
        if not (gone := len(records) - len(head) - len(tail)):
            return head + tail
        note = f", which held {gone} of {len(records)} records"
        return [*head, as_record(self._mark(size - len(self.dump(head + tail)), note)), *tail]

    def _that_fit(self, records: list[Any], length: int) -> list[Any]:
        lengths = accumulate(len(self.dump(each)) + 2 for each in records)
        return records[: sum(1 for _ in takewhile(lambda total: total <= length, lengths))]


def _truncate_json(draft: Draft, part: Part, room: int, cause: str) -> Rewrite | None:
    values = _json_values(part.text) if part.text.lstrip().startswith(("{", "[")) else None
    if not values or len(values) > 1:
        return None
    text_within = partial(_JsonCutter(part).text_within, values[0])
    length = draft.most_that_fit(2 * len(part.text) * room // part.cost, text_within, room)
    shorter = text_within(length)
    if (cost := draft.count(shorter)) > room:
        return None
    return Rewrite(shorter, cost, cause, identifiers_in(shorter), is_partial=True)


def fill_around(draft: Draft, part: Part, listed: Sequence[str], room: int, cause: str) -> Rewrite:
    """A mark that holds `listed`, with as much of the text around it as `room` allows."""
    text, facts = part.text, facts_of(part)
    # A mark inside the model's own code would teach it to write such marks.
    code = _CODE.search(text) if part.kind == "reply" else None

    def ends(length: int) -> tuple[str, str]:
        if code:
            prose = text.rfind("\n", 0, code.start()) + 1
            return text[: _cut_point(text, min(length, prose))], ""
        return _ends(text, length)

    least = draft.summary(part, listed, cause)
    spare = room - least.cost + (draft.count(facts.opening) if facts.opening else 0)
    length = min(len(text) - 1, len(text) * spare // max(1, part.cost))
    head, tail = ends(draft.most_that_fit(length, lambda n: " ".join(ends(n)), spare - 2))
    shown = f"{head} {tail}"
    hidden = filterfalse(facts.quoted.union(identifiers_in(shown)).__contains__, listed)
    fields = (each for each in facts.fields if each.partition("=")[0] not in shown)
    middle = mark(tokens_left_out(part, len(head) + len(tail)), [*fields, *hidden])
    if facts.failure not in shown:
        middle += f" {facts.failure}"
    shorter = _joined(head, middle, tail)
    # A tokenizer can charge more for joined text than for its pieces.
    if (cost := draft.count(shorter)) > room or len(head) < len(facts.opening):
        return least
    return Rewrite(shorter, cost, cause, listed, is_partial=True)


def _without_long_values(value: Any, note_for: Callable[[str], str]) -> Any:
    """Fields keep their names and their types, so that the arguments still suit the tool."""
    if isinstance(value, dict):
        return {name: _without_long_values(each, note_for) for name, each in value.items()}
    if isinstance(value, list):
        if len(value) > _FEWEST_RECORDS and len(text := as_json(value)) > 4 * LONG_ARGUMENT:
            return [note_for(text)]
        return [_without_long_values(each, note_for) for each in value]
    return note_for(value) if isinstance(value, str) and len(value) > LONG_ARGUMENT else value


def shorten_arguments(
    draft: Draft, part: Part, is_wanted: Callable[[str], bool], cause: str
) -> Rewrite:
    """Replace each long value, whole, by a note that lists the wanted ones of its ids.

    The start of a value is not kept, because a mark after half a file would read as its code.
    """
    listed: dict[str, None] = {}

    def note_for(value: str) -> str:
        own = [each for each in identifiers_in(value) if is_wanted(each) and each not in listed]
        listed.update(dict.fromkeys(own))
        return mark(draft.count(value), own, " after it was sent whole")

    if (values := _json_values(part.text)) is None:
        return Rewrite(part.text, part.cost, cause)
    if len(values) != 1:
        text = _without_long_values(part.text, note_for)
    elif (value := _without_long_values(values[0], note_for)) != values[0]:
        text = as_json(value)
    else:
        text = part.text
    left = [each for each in facts_of(part).identifiers if each in text and each not in listed]
    return Rewrite(text, draft.count(text), cause, [*left, *listed])


def least(draft: Draft, part: Part, cause: str) -> Rewrite:
    """The shortest text that can stand for `part`."""
    if part.kind == "call":
        return shorten_arguments(draft, part, lambda _: False, cause)
    return draft.bare_mark(part, cause)


def truncate(draft: Draft, part: Part, room: int, cause: str) -> Rewrite:
    """Keep as much of `part` as fits in `room`, or else return the least that can stand for it."""
    shortest, identifiers = least(draft, part, cause), facts_of(part).identifiers
    if part.kind == "media":
        return shortest
    if part.kind == "call":
        best = draft.best_of(identifiers, room - shortest.cost - 1)
        shorter = shorten_arguments(draft, part, set(best).__contains__, cause)
    elif part.kind == "result" and (records := _truncate_json(draft, part, room, cause)):
        shorter = records
    else:
        for_ids = min(max(40, int(room * _SHARE_FOR_IDS)), (room - shortest.cost) // 2)
        shorter = fill_around(draft, part, draft.best_of(identifiers, for_ids), room, cause)
    return shorter if shorter.cost <= room else shortest


def share_out(draft: Draft, least_costs: dict[Part, int], spare: int, cause: str) -> None:
    """Give each part its least and an even share of `spare`. What one leaves goes to the others."""
    parts = sorted(least_costs, key=lambda part: draft.cost(part) - least_costs[part])
    for n, part in enumerate(parts):
        share = least_costs[part] + spare // (len(parts) - n)
        if draft.cost(part) > share:
            draft.shrink(part, truncate(draft, part, share, cause))
        spare -= draft.cost(part) - least_costs[part]
