"""A learner's progress, as one versioned file. Importing it adds, and takes nothing away."""

from collections.abc import Mapping
from typing import Any

from whatfits.inputs.errors import InputError
from whatfits.inputs.fields import Each, Field, Flag, Name, Table, Text, Whole, read_object
from whatfits.inputs.json_text import parse_json
from whatfits.inputs.versions import format_of, open_versioned
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.uploads import read_upload

FORMAT = "whatfits-progress"
VERSION = 1
SUBMISSION_FORMAT = "whatfits-submission"
SUBMISSION_VERSION = 1

Progress = dict[str, dict[str, Any]]
"""For each lesson's slug, some of the fields below."""

_FIELDS: Mapping[str, Field] = {
    "answer": Name(),
    "challenge": Flag(),
    "exercise": Flag(),
    "hints": Whole(0, 100),
    "code": Text(),
    "other_code": Text(),
}


def load_progress(source: bytes | str) -> Progress:
    """A submission opens too, since it may be the only copy that a student has left."""
    data = parse_json(source)
    if format_of(data) == SUBMISSION_FORMAT:
        data = {
            "lessons": open_versioned(data, SUBMISSION_FORMAT, SUBMISSION_VERSION).get("lessons")
        }
    else:
        data = open_versioned(data, FORMAT, VERSION)
    return dict(read_object(data, {"lessons": Each(Table(_FIELDS))}, ["lessons"])["lessons"])


def merge(here: Progress, imported: Progress) -> Progress:
    """The new state of each imported lesson. Code that is replaced stays, as `other_code`."""
    merged = {}
    for slug, theirs in imported.items():
        ours = here.get(slug, {})
        lesson = merged[slug] = ours | theirs
        for name in {"challenge", "exercise", "hints"} & ours.keys() & theirs.keys():
            lesson[name] = max(ours[name], theirs[name])
        if "code" in ours and ours["code"] != lesson["code"]:
            lesson["other_code"] = ours["code"]
    return merged


def import_progress(here: Progress, file: Mapping[str, Any], t: Strings) -> dict[str, Any]:
    try:
        lessons = merge(here, load_progress(read_upload(file)))
    except InputError as error:
        return {"lessons": {}, "message": t("refused.import", problem=t.explain(error))}
    return {"lessons": lessons, "message": t("progress.imported", n=len(lessons))}
