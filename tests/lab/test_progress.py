import base64
import json

import pytest

from support import SAMPLES
from whatfits.course.resources import load_strings
from whatfits.lab.progress import import_progress, load_progress

SAMPLE = (SAMPLES / "progress-v1.json").read_text(encoding="utf-8")
LATEST = (SAMPLES / "progress-v4.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_frozen_sample_of_version_1_opens_whole(encoding):
    expected = json.loads(SAMPLE)["lessons"]
    other = {"code": expected["window"].pop("other_code"), "state": "draft", "at": ""}
    expected["window"]["versions"] = [other]
    assert load_progress(SAMPLE.encode(encoding)) == (expected, {}, {}, [])


@pytest.mark.parametrize("version", [2, 3, 4])
def test_the_later_frozen_samples_open_whole(version):
    data = (SAMPLES / f"progress-v{version}.json").read_bytes()
    expected = {"recall": {}, "scenarios": {}, "agents": []} | json.loads(data)
    del expected["format"], expected["version"]
    assert load_progress(data)._asdict() == expected


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (SAMPLE[:60], "cut off at line 4"),
        (SAMPLE.replace('"version": 1', '"version": 7'), "newer whatfits"),
        (SAMPLE.replace('"pass"', "3"), "At lessons.window.other_code: This must be text"),
        (LATEST.replace('"system"', '"sistem"'), "At agents.1: "),
        ((SAMPLES / "scenario-v1.json").read_text(encoding="utf-8"), "other kind of file"),
    ],
    ids=range(5),
)
def test_a_bad_file_changes_nothing_and_says_why(text, says):
    file = {"size": len(text), "data": base64.b64encode(text.encode()).decode()}
    answer = import_progress(file, load_strings())
    assert answer["lessons"] == {}
    assert says in answer["message"]
