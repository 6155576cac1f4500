"""A learner's progress, as one versioned file. client/progress/store.ts merges it in."""

from collections.abc import Mapping
from typing import Any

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
from whatfits.inputs.versions import format_of, open_versioned
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.uploads import read_upload

FORMAT = "whatfits-progress"
VERSION = 2
SUBMISSION_FORMAT = "whatfits-submission"
SUBMISSION_VERSION = 1

Progress = dict[str, dict[str, Any]]
"""For each lesson's slug, some of the fields below."""

_VERSION: Mapping[str, Field] = {
    "code": Text(),
    "state": Choice(("draft", "checked", "passed")),
    "at": Name(may_be_blank=True),
}
FIELDS: Mapping[str, Field] = {
    "answer": Name(),
    "challenge": Flag(),
    "exercise": Flag(),
    "hints": Whole(0, 100),
    "code": Text(),
    "versions": Many(Table(_VERSION, ("code", "state", "at")), 100),
    "solution": Flag(),
    "why": Text(),
    "mistakes": Many(Name(), 100),
    "variant": Whole(1, 1000),
    "other_code": Text(),  # Version 1 had this in place of `versions`.
}


def load_progress(source: bytes | str) -> Progress:
    """A submission opens too, since it may be the only copy that a student has left."""
    data = parse_file(source)
    if format_of(data) == SUBMISSION_FORMAT:
        data = {
            "lessons": open_versioned(data, SUBMISSION_FORMAT, SUBMISSION_VERSION).get("lessons")
        }
    else:
        data = open_versioned(data, FORMAT, VERSION)
    lessons: Progress = read_object(data, {"lessons": Each(Table(FIELDS))}, ["lessons"])["lessons"]
    for lesson in lessons.values():
        if "other_code" in lesson:
            other = {"code": lesson.pop("other_code"), "state": "draft", "at": ""}
            lesson["versions"] = [*lesson.get("versions", ()), other]
    return lessons


def import_progress(file: Mapping[str, Any], t: Strings) -> dict[str, Any]:
    try:
        lessons = load_progress(read_upload(file))
    except InputError as error:
        return {"lessons": {}, "message": t("refused.import", problem=t.explain(error))}
    return {"lessons": lessons, "message": t("progress.imported", n=len(lessons))}
