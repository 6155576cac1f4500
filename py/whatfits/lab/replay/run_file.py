"""The one stored form of a run scenario. Files, share links and saved state all hold this JSON."""

import json

from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Table, read_object
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.text import check_text_size
from whatfits.inputs.versions import open_versioned
from whatfits.lab.replay.scenario import SETTINGS, WORLD, RunScenario
from whatfits.lab.replay.story import STORY_FIELDS, read_story
from whatfits.lab.shared.settings import stated_fields

FORMAT = "whatfits-run"
VERSION = 2
"""Version 1 only lacks some settings, so it is read in the same way."""

_REFERENCE = Table({n: field for n, field in SETTINGS.items() if n not in (*WORLD, "against")})


def load_run(source: bytes | str) -> RunScenario:
    data = read_object(
        open_versioned(parse_file(source), FORMAT, VERSION),
        {**SETTINGS, **STORY_FIELDS, "reference": _REFERENCE},
        ("window", "spec", "tasks"),
    )
    settings = {name: value for name, value in data.items() if name in SETTINGS}
    reference = tuple(data.get("reference", {}).items())
    scenario = RunScenario(story=read_story(data), reference=reference, **settings)
    try:
        scenario.rival("reference")
    except InputError as error:
        raise error.at("reference") from None
    return scenario


def dump_run(scenario: RunScenario) -> str:
    head: dict[str, object] = {"format": FORMAT, "version": VERSION}
    head |= {name: value for name, value in stated_fields(scenario).items() if name in SETTINGS}
    if scenario.reference:
        head["reference"] = dict(scenario.reference)
    text = f"{json.dumps(head, indent=2)[:-2]},\n{scenario.story.stored}\n}}\n"
    check_text_size(text)
    return text
