"""Cut a text that has to stay: keep its start and its end, and put a mark between them."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import filterfalse
from typing import Any

from whatfits.core.text.identifiers import LONGEST
from whatfits.inputs.errors import InputError
from whatfits.inputs.json_text import parse_json_values
from whatfits.transcripts.fitting.draft import Draft, Rewrite, mark, tokens_left_out
from whatfits.transcripts.fitting.key_facts import facts_of, identifiers_in, is_json
from whatfits.transcripts.model import Part, as_json

LONG_ARGUMENT = 240
"""Characters. A shorter value is left as it is."""
_JOINER = "\u200d"
_WORD_CHARACTERS = r"[\w.:/@#%=&?+\\-]*"
_LINE_END = r"\n|\\n|(?<=\}, )(?=\{)"  # The last parts the dicts in a printed Python list.
_FEWEST_RECORDS = 4
_SHARE_FOR_IDS = 1 / 10
"""Of a cut text's room. An id says little without the words around it."""
_CODE = re.compile(
    r"```|~~~|^(?:  |\t|[\[{<]|(?:def|class|import|from|function|const|SELECT) )|<[a-z_]+[ =>]",
    re.MULTILINE,
)
_BEFORE_A_VALUE = re.compile(r'[\s,]*("(?:[^"\\]|\\.)*"\s*:\s*)?')
_read_value = json.JSONDecoder().raw_decode


def holds_code(reply: str) -> bool:
    return bool(_CODE.search(reply))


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


def _record_spans(text: str) -> list[tuple[int, int]]:
    """Where each item lies in the list or object that makes up most of a JSON text."""
    opening = 0
    try:
        while text[opening] in "[{":
            items, at = [], opening + 1
            while (before := _BEFORE_A_VALUE.match(text, at)) and text[before.end()] not in "]}":
                _, at = _read_value(text, before.end())
                items.append((before.start(1) if before[1] else before.end(), before.end(), at))
            if 2 * (at - opening) < len(text):
                break  # It is only the first of many lines of JSON.
            _, opening, end = max(items, key=lambda item: item[2] - item[1])
            if 2 * (end - opening) < len(text):
                return [(start, end) for start, _, end in items]
    except (ValueError, IndexError, RecursionError):
        pass  # It only looked like JSON.
    return []


def _keep_records(draft: Draft, part: Part, room: int, cause: str) -> Rewrite | None:
    """Keep the first and the last records whole, so that what is left is still JSON."""
    text = part.text
    spans = _record_spans(text) if is_json(text) else []
    if len(spans) < _FEWEST_RECORDS:
        return None
    is_object = text[: spans[0][0]].rstrip().endswith("{")

    def with_records(count: int) -> str:
        start, end = spans[count - count // 4][0], spans[-1 - count // 4][1]
        note = f", which held {len(spans) - count} of {len(spans)} records"
        gap = mark(tokens_left_out(part, len(text) - end + start), note=note)
        return f'{text[:start]}"{gap}"{": null" if is_object else ""}{text[end:]}'

    most = min(len(spans) - 1, 2 * len(spans) * room // part.cost + 1)
    if not (count := draft.most_that_fit(most, with_records, room)):
        return None
    shorter = with_records(count)
    return Rewrite(shorter, draft.count(shorter), cause, identifiers_in(shorter), is_partial=True)


def fill_around(draft: Draft, part: Part, listed: Sequence[str], room: int, cause: str) -> Rewrite:
    """A mark that holds `listed`, with as much of the text around it as `room` allows."""
    text, facts = part.text, facts_of(part)
    # A mark inside the model's own code would teach it to write such marks.
    code = _CODE.search(text) if part.kind == "reply" else None

    def ends(length: int) -> tuple[str, str]:
        if code:
            return text[: _cut_point(text, min(length, code.start()))], ""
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

    try:
        values = parse_json_values(part.text)
    except InputError as error:
        if error.code != "not_json":  # It is JSON, which could not be written back as it was.
            return Rewrite(part.text, part.cost, cause)
        values = []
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
    elif part.kind == "result" and (records := _keep_records(draft, part, room, cause)):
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
