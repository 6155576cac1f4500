"""A learner's progress, as one versioned file. client/progress/store.ts merges it in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import (
    Choice,
    Each,
    Field,
    Flag,
    Many,
    Name,
    Table,
    Text,
    Whole,
    read_object,
)
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.text import read_upload
from whatfits.inputs.versions import format_of, open_versioned
from whatfits.lab.shared.strings import Strings

FORMAT = "whatfits-progress"
VERSION = 4
SUBMISSION_FORMAT = "whatfits-submission"
SUBMISSION_VERSION = 2

Progress = dict[str, dict[str, Any]]
"""For each lesson's slug, some of the fields below."""

_VERSION: Mapping[str, Field] = {
    "code": Text(),
    "state": Choice(("draft", "checked", "passed")),
    "at": Name(may_be_blank=True),
}
FIELDS: Mapping[str, Field] = {
    "answer": Name(),
    "replaced_answer": Name(),
    "challenge": Flag(),
    "exercise": Flag(),
    "hints": Whole(0, 100),
    "code": Text(),
    "versions": Many(Table(_VERSION, ("code", "state", "at")), 100),
    "solution": Flag(),
    "why": Text(),
    "mistakes": Many(Name(), 100),
    "variant": Whole(1, 1000),
    "other_code": Text(),  # Only version 1 has this.
}
_SCENARIO: Mapping[str, Field] = {"name": Text(), "at": _VERSION["at"], "text": Text()}
_AGENT: Mapping[str, Field] = {
    "code": Text(),
    "window": Text(),  # It is as it was typed, and need not be a number.
    "system": Text(),
    "descriptions": Each(Text()),
    "at": _VERSION["at"],
}
# A browser's storage is full long before a list is this long.
_MOST_LISTED = 100_000
_FILE: Mapping[str, Field] = {
    "lessons": Each(Table(FIELDS)),
    "recall": Each(Choice(("right", "wrong"))),
    "scenarios": Each(Many(Table(_SCENARIO, (*_SCENARIO,)), _MOST_LISTED)),
    "agents": Many(Table(_AGENT, (*_AGENT,)), _MOST_LISTED),
}


class ProgressFile(NamedTuple):
    lessons: Progress
    recall: dict[str, str]
    """How each recall question went the last time. Files before version 3 have none."""
    scenarios: dict[str, list[dict[str, str]]]
    """For each widget, since version 4. The widget reads a scenario's text when it is opened."""
    agents: list[dict[str, Any]]
    """The learner's own agent and its earlier versions, since version 4."""


def _upgrade(lesson: dict[str, Any]) -> None:
    """Version 1 kept one earlier piece of code, where later versions keep a list."""
    if "other_code" in lesson:
        other = {"code": lesson.pop("other_code"), "state": "draft", "at": ""}
        lesson["versions"] = [*lesson.get("versions", ()), other]


def load_progress(source: bytes | str) -> ProgressFile:
    """A submission opens too, since it may be the only copy that a student has left."""
    data = parse_file(source)
    if format_of(data) == SUBMISSION_FORMAT:
        data = {
            "lessons": open_versioned(data, SUBMISSION_FORMAT, SUBMISSION_VERSION).get("lessons")
        }
    else:
        data = open_versioned(data, FORMAT, VERSION)
    values = read_object(data, _FILE, ["lessons"])
    for lesson in values["lessons"].values():
        _upgrade(lesson)
    return ProgressFile({}, {}, {}, [])._replace(**values)


def import_progress(file: Mapping[str, Any], t: Strings) -> dict[str, Any]:
    try:
        found = load_progress(read_upload(file))
    except InputError as error:
        message = t("refused.import", problem=t.explain(error))
        return {**ProgressFile({}, {}, {}, [])._asdict(), "message": message}
    stages = {name.partition(".")[0] for name in (*found.lessons, *found.recall)}
    return {**found._asdict(), "message": t("progress.imported", n=len(stages))}
