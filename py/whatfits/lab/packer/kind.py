"""How lessons and the worker handle a scenario of items."""

from collections.abc import Iterator, Mapping
from typing import Any

from whatfits.inputs.fields import Among, Flag, Name, Names, Whole, read_object
from whatfits.lab.packer.challenge import PackerChallenge
from whatfits.lab.packer.packing import Packer
from whatfits.lab.packer.placing import MOST_PLACES, Places
from whatfits.lab.packer.scenario import ITEM_FIELDS, SETTINGS, Scenario, vary
from whatfits.lab.packer.scenario_file import dump_scenario, load_scenario
from whatfits.lab.shared.config import LOCKS
from whatfits.lab.shared.kind import Typed, WidgetKind, typed_settings
from whatfits.lab.shared.settings import MAX_WINDOW

LABELS = ("kind", "provenance", "age", "ttl", "supersedes", "sensitivity", "tool", "steps")
_PLACE = {"place": Whole(1, MOST_PLACES, may_be_blank=True)}


def _typing(kind: WidgetKind[Scenario], start: Scenario, end: Scenario) -> Iterator[Typed]:
    for typed in typed_settings(kind, start, end):
        if typed.name not in ("disabled_tools", "without_sources"):
            yield typed
    for tool in {*start.disabled_tools} ^ {*end.disabled_tools}:  # Each has a checkbox.
        yield Typed(tool, tool in start.disabled_tools)
    for source in {*start.without_sources} ^ {*end.without_sources}:
        yield Typed(f"source:{source}", source in start.without_sources)
    for row, (before, after) in enumerate(zip(start.items, end.items, strict=True)):
        for name in ITEM_FIELDS:
            if getattr(before, name) != getattr(after, name):
                yield Typed(name, getattr(after, name), row)


def _vary(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """A `place` says where the needed fact goes, once the other changes are made."""
    varied = vary(scenario, {name: value for name, value in changes.items() if name != "place"})
    place = read_object({"place": changes.get("place")}, _PLACE)["place"]
    return Places(Packer().pack(varied)).moved_to(place) if place else varied


KIND = WidgetKind(
    name="packer",
    settings=SETTINGS,
    tabs=("prompt", "messages", "counters", "sizes", "python", "answers"),
    challenge_goals={
        "kept": Names(),
        "dropped": Names(),
        "trims": Names(),
        "last": Name(),
        **dict.fromkeys(("near_start", "near_end", "found", "retrieved"), Whole(0, MAX_WINDOW)),
    },
    load=load_scenario,
    dump=dump_scenario,
    vary=_vary,
    outcome=lambda scenario: Packer().pack(scenario),
    challenge=PackerChallenge,
    locks=LOCKS,
    parts=("answer", "items", "curve", "recall"),
    stops_ahead=(150, 12),
    pictures=(
        *("chat", "pieces", "cut", "every_size", "lifetimes", "ranking"),
        *("voices", "steps", "catalogue", "notebook"),
    ),
    lesson_options={"labels": Among(*LABELS), "rules": Flag(), "positions": Flag()},
    typing=_typing,
)
