"""The one stored form of a request scenario. See docs/site.md."""

import json

from whatfits.inputs.fields import read_object
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.versions import open_versioned
from whatfits.lab.trimming.history import RequestField
from whatfits.lab.trimming.scenario import SETTINGS, TrimScenario

FORMAT = "whatfits-request"
VERSION = 1


def load_request(source: bytes | str) -> TrimScenario:
    data = read_object(
        open_versioned(parse_file(source), FORMAT, VERSION),
        {**SETTINGS, "request": RequestField()},
        ("window", "request"),
    )
    return TrimScenario(history=data.pop("request"), **data)


def dump_request(scenario: TrimScenario) -> str:
    head = {"format": FORMAT, "version": VERSION} | {n: getattr(scenario, n) for n in SETTINGS}
    return f'{json.dumps(head, indent=2)[:-2]},\n  "request": {scenario.history.stored}\n}}\n'
