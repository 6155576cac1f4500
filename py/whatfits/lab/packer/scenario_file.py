"""The one stored form of a scenario. Files, share links and saved state all hold this JSON."""

import json
from collections.abc import Iterable

from whatfits.core.items import ContextItem
from whatfits.inputs.fields import Many, Table, read_object
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.text import check_text_size
from whatfits.inputs.versions import open_versioned
from whatfits.lab.packer.scenario import (
    ITEM_FIELDS,
    MAX_ITEMS,
    SETTINGS,
    Scenario,
    check_item_count,
)
from whatfits.lab.shared.settings import stated_fields

FORMAT = "whatfits-scenario"
VERSION = 2
"""Version 1 only lacks some settings, so it is read in the same way."""

_ITEM_LIST = Many(Table(ITEM_FIELDS, ("key", "content", "kind", "priority")), MAX_ITEMS)
_encode = json.JSONEncoder(ensure_ascii=False).encode
_last_lines: dict[ContextItem, str] = {}


class _Items:
    def read(self, value: object) -> tuple[ContextItem, ...]:
        if isinstance(value, list):
            check_item_count(len(value))
        return tuple(ContextItem(**each) for each in _ITEM_LIST.read(value))


def load_scenario(source: bytes | str) -> Scenario:
    data = open_versioned(parse_file(source), FORMAT, VERSION)
    return Scenario(**read_object(data, {**SETTINGS, "items": _Items()}, ("window", "items")))


def _item_lines(items: tuple[ContextItem, ...]) -> Iterable[str]:
    """Most edits change one item or none, so the other lines are taken from the last time."""
    global _last_lines
    if items != tuple(_last_lines):
        _last_lines = {i: _last_lines.get(i) or f"\n    {_encode(stated_fields(i))}" for i in items}
    return _last_lines.values()


def dump_scenario(scenario: Scenario) -> str:
    """One item to a line. Refuses a scenario too big to be loaded again."""
    head = {"format": FORMAT, "version": VERSION, **stated_fields(scenario)}
    del head["items"]
    members = "".join(f'  "{name}": {_encode(value)},\n' for name, value in head.items())
    items = ",".join(_item_lines(scenario.items))
    text = f'{{\n{members}  "items": [{items}\n  ]\n}}\n'
    check_text_size(text)
    return text
