"""Damaged input to every parser of ours gives a result or our own error, and never anything else.

Case n of a parser is the same on every machine. Set WHATFITS_FUZZ_SECONDS to search further.
"""

import json
import os
import random
import re
import time
from contextlib import suppress

import pytest

from support import ROOT, built_in_course, read_link
from whatfits import (
    Checkpoint,
    ContextBudget,
    ContextOverflowError,
    TranscriptError,
    fit_transcript,
    load_transcript,
)
from whatfits.course.authoring.lessons import read_lesson
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.authoring.scaffold import new_course
from whatfits.course.errors import CourseError
from whatfits.course.resources import load_strings, site_templates
from whatfits.inputs.errors import InputError
from whatfits.lab.kinds import open_widget
from whatfits.lab.progress import load_progress

LONGER = os.environ.get("WHATFITS_FUZZ_SECONDS")
SECONDS = float(LONGER or 1.5)
MOST_CASES = 10**9 if LONGER else 300
LEAST_CASES = 30
SAMPLES = ROOT / "tests" / "samples"
LESSONS = {lesson.slug: lesson for lesson in built_in_course()}

ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 10**30, float("inf"), float("nan")),
    *("", " ", "\ud800", "\0", "{0}{x}", "<b>", "notes", "x" * 3000),
    *([], [[]], [None], ["a", "a"], {}, {"": {}}, {"role": "user"}, [{"type": "text"}]),
]
ODD_TEXTS = [
    b"\xff\xfe",
    b"\0",
    b"\r",
    b'"',
    b"[",
    b"{{",
    b"}}",
    b"{%",
    b"+++\n",
    b"\\u",
    b"9" * 30,
]
ODD_TOML = [
    "[]",
    "{}",
    '""',
    "0",
    "-1",
    "1.5",
    "true",
    "nan",
    "[1]",
    '["x"]',
    "{ a = 1 }",
    "1979-05-27",
]


def with_odd_bytes(data, rng):
    start = rng.randrange(len(data))
    end = start + rng.choice([0, 1, 1, 5, 50, len(data)])
    middle = rng.choice([b"", data[start:end] * 2, rng.randbytes(1), rng.choice(ODD_TEXTS)])
    return data[:start] + middle + data[end:]


def with_odd_json(data, rng):
    parsed = json.loads(data)
    places, waiting = [], [parsed]
    while waiting:
        owner = waiting.pop()
        for key in list(owner) if isinstance(owner, dict) else range(len(owner)):
            places.append((owner, key))
            waiting += [owner[key]] * isinstance(owner[key], dict | list)
    (owner, key), (other, other_key) = rng.choices(places, k=2)
    borrowed = json.loads(json.dumps(other[other_key]))
    owner[key] = rng.choice([rng.choice(ODD_VALUES), borrowed])
    if rng.random() < 0.2:
        del owner[key]
    return json.dumps(parsed).encode()


def with_odd_toml(data, rng):
    values = list(re.finditer(rb"(?<= = )[^\n]+|(?<={{ )[^}]+", data))
    value = rng.choice(values)
    return data[: value.start()] + rng.choice(ODD_TOML).encode() + data[value.end() :]


def fuzz(sample, parse, errors, *dampers):
    deadline, accepted = time.monotonic() + SECONDS, 0
    parse(sample)
    for number in range(MOST_CASES):
        if number >= LEAST_CASES and time.monotonic() > deadline:
            break
        rng = random.Random(number)
        data = rng.choice([with_odd_bytes, *dampers])(sample, rng)
        try:
            parse(data)
            accepted += 1
        except errors as error:
            assert load_strings().explain(error) if type(error) is InputError else str(error)
        except Exception as error:
            error.add_note(f"Case {number}: {data[:3000]!r}")
            raise
    assert accepted < number


def test_links():
    sample = (SAMPLES / "link-v1.txt").read_bytes().strip()
    fuzz(sample, lambda data: read_link(data.decode("latin-1")), InputError)


@pytest.mark.parametrize(
    ("sample", "slug"), [("scenario-v1-rules.json", "sources"), ("run-v1.json", "capstone")]
)
def test_scenarios_and_whatever_is_accepted_can_be_drawn(sample, slug):
    lesson = LESSONS[slug]

    def draw(data):
        text = lesson.kind.dump(lesson.kind.load(data))
        widget = open_widget(lesson.widget, load_strings(), site_templates())
        reply = widget.handle([{"action": "restore", "value": {"text": text}}])
        assert "data-notice" not in reply["html"]
        json.dumps(reply, ensure_ascii=False).encode()

    fuzz((SAMPLES / sample).read_bytes(), draw, InputError, with_odd_json, with_odd_json)


def test_progress():
    fuzz((SAMPLES / "progress-v1.json").read_bytes(), load_progress, InputError, with_odd_json)


def test_checkpoints():
    sample = (SAMPLES / "checkpoint-v1.json").read_bytes()
    fuzz(sample, Checkpoint.from_json, ValueError, with_odd_json)


@pytest.mark.parametrize("sample", ["1-support.json", "2-coding.json"])
def test_transcripts(sample):
    def fit(data):
        file = load_transcript(data)
        with suppress(ContextOverflowError):
            fitted = fit_transcript(file.data, ContextBudget(1500))
            assert fitted.used_tokens <= 1500
            file.dump(fitted.data).encode()

    data = (ROOT / "site" / "presets" / "transcripts" / sample).read_bytes()
    fuzz(data, fit, TranscriptError, with_odd_json, with_odd_json)


@pytest.mark.parametrize(
    "name", ["course.toml", "lessons/01-example/lesson.toml", "lessons/01-example/en.md"]
)
def test_courses(tmp_path, name):
    new_course(tmp_path)

    def read(data):
        (tmp_path / name).write_bytes(data)
        read_manifest(tmp_path)
        read_lesson("example", tmp_path / "lessons" / "01-example")

    fuzz((tmp_path / name).read_bytes(), read, CourseError, with_odd_toml)
