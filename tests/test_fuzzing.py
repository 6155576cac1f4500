"""Damaged input to every parser of ours gives a result or our own error, and never anything else.

Case n of a parser is the same on every machine. Set WHATFITS_FUZZ_SECONDS to search further.
"""

import json
import os
import random
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

import pytest

from classroom import as_workbook, as_zip, rows_in, saved
from course.test_rosters import CANVAS
from support import ROOT, built_in_course, read_link
from transcripts.writers import FORMATS, chat, chatgpt_export, shop
from whatfits import (
    Checkpoint,
    ContextBudget,
    ContextOverflowError,
    TranscriptError,
    fit_transcript,
    load_transcript,
)
from whatfits.course.assignment import read_assignment
from whatfits.course.authoring.lessons import read_lesson
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.authoring.plan import Plan
from whatfits.course.authoring.scaffold import new_course
from whatfits.course.errors import CourseError
from whatfits.course.grading.gradebook import column_for, gradebook
from whatfits.course.grading.homework import Homework, tasks_in
from whatfits.course.grading.load_homework import MarkingFile
from whatfits.course.grading.report import class_report
from whatfits.course.grading.roster import read_roster
from whatfits.course.grading.rows import Row
from whatfits.course.grading.spreadsheet import spreadsheet
from whatfits.course.grading.submissions import load_submission
from whatfits.course.recording.file import Recordings
from whatfits.course.resources import load_strings, site_templates
from whatfits.inputs.errors import InputError
from whatfits.lab.exercise.calls import finish
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.judge import Judge
from whatfits.lab.exercise.learner import Learner
from whatfits.lab.kinds import open_widget
from whatfits.lab.progress import load_progress
from whatfits.model.errors import ModelError
from whatfits.model.prepared import PreparedModel

LONGER = os.environ.get("WHATFITS_FUZZ_SECONDS")
SECONDS = float(LONGER or 0.7)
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
    ("sample", "slug"),
    [
        ("scenario-v1-rules.json", "sources"),
        ("scenario-v2.json", "retrieval"),
        ("run-v1.json", "capstone"),
        ("run-v2.json", "compaction"),
        ("request-v1.json", "trimming"),
    ],
)
def test_scenarios_and_whatever_is_accepted_can_be_drawn(sample, slug):
    lesson = LESSONS[slug]

    def draw(data):
        text = lesson.kind.dump(lesson.kind.load(data))
        widget = open_widget(lesson.widget, load_strings(), site_templates())
        reply = widget.handle([{"action": "restore", "value": {"text": text}}])
        assert "notice problem" not in reply["html"]
        json.dumps(reply, ensure_ascii=False).encode()

    fuzz((SAMPLES / sample).read_bytes(), draw, InputError, with_odd_json, with_odd_json)


@pytest.mark.parametrize(
    "sample",
    ["progress-v1", "progress-v2", "progress-v3", "progress-v4", "submission-v1-assignment"],
)
def test_progress(sample):
    fuzz((SAMPLES / f"{sample}.json").read_bytes(), load_progress, InputError, with_odd_json)


def test_checkpoints():
    sample = (SAMPLES / "checkpoint-v1.json").read_bytes()
    fuzz(sample, Checkpoint.from_json, ValueError, with_odd_json)


def fit(data):
    file = load_transcript(data)
    with suppress(ContextOverflowError):
        fitted = fit_transcript(file.data, ContextBudget(300), stable=len(data) % 2 == 0)
        assert fitted.used_tokens <= 300
        file.dump(fitted.data).encode()


@pytest.mark.parametrize("write", FORMATS, ids=lambda write: write.__name__)
def test_transcripts(write):
    fuzz(json.dumps(write(shop(3, 3))).encode(), fit, TranscriptError, with_odd_json, with_odd_json)


@pytest.mark.parametrize("form", ["python", "curl", "lines", "export", "har"])
def test_what_a_transcript_can_come_in(tmp_path, form):
    messages = chat(shop(2, 2))
    body = json.dumps({"model": "m", "messages": messages})
    request = {"method": "POST", "url": "https://example.org/v1", "postData": {"text": body}}
    export = {"conversations.json": json.dumps([chatgpt_export(shop(2, 2))])}
    samples = {
        "python": f"messages = {messages}".encode(),
        "curl": f"curl https://example.org \\\n -H \"A: b\" -d '{body}'".encode(),
        "lines": "\n".join(map(json.dumps, messages)).encode(),
        "export": as_zip(tmp_path / "a.zip", export).read_bytes(),
        "har": json.dumps({"log": {"entries": [{"request": request}]}}).encode(),
    }
    fuzz(samples[form], fit, TranscriptError, *[with_odd_json] * (form == "har"))


def test_submissions_and_whatever_is_accepted_can_be_reported():
    homework = Homework(tasks_in([LESSONS["compaction"]]), is_assigned=True)

    def report(data):
        rows = [Row(Path("a"), load_submission(data))]
        assert spreadsheet(rows, homework) and class_report(
            rows, homework, None, "", load_strings()
        )

    sample = (SAMPLES / "submission-v1-assignment.json").read_bytes()
    fuzz(sample, report, InputError, with_odd_json, with_odd_json)


def test_assignment_links():
    sample = (SAMPLES / "assignment-v1.txt").read_bytes()
    fuzz(sample, lambda data: read_assignment(data.decode("latin-1")).fragment, CourseError)


class Failed(Exception):
    pass


def test_the_answers_of_a_learners_python():
    task = LESSONS["required"]
    checks, code = Checks(task.exercise.checks.text), task.exercise.solution.text
    checks.cases = checks.shown

    def judge(data=None):
        learner, answers = Learner(), []

        def answer(request):
            answers.append(learner.answer(code, request))
            return data.decode("latin-1") if data is not None and len(answers) == 2 else answers[-1]

        result = finish(Judge(checks, code).check(), answer)
        if result.feedback_code != "passed":
            raise Failed(result.feedback_code)
        return answers[1].encode() if data is None else data

    fuzz(judge(), judge, Failed, with_odd_json, with_odd_json)


def as_file(file, read):
    def parse(data):
        file.write_bytes(data)
        read(file)

    return parse


@pytest.mark.parametrize("name", ["roster.csv", "roster.xlsx"])
def test_rosters(tmp_path, name):
    def read(file):
        roster = read_roster(file)
        gradebook(roster, column_for(roster, "Week 1", 4), dict.fromkeys(roster.students, 1))

    sample = saved(tmp_path, CANVAS) if "csv" in name else as_workbook(tmp_path / name, CANVAS)
    fuzz(sample.read_bytes(), as_file(tmp_path / name, read), CourseError)


def test_an_lms_zip(tmp_path):
    text = (SAMPLES / "submission-v1.json").read_bytes()
    file = as_zip(tmp_path / "a.zip", {"a_1_2_b.json": text, "É_3_assignsubmission_file/b": text})
    fuzz(file.read_bytes(), as_file(file, lambda file: rows_in([file])), CourseError)


def test_marking_files(tmp_path):
    file = shutil.copytree(SAMPLES / "marking-v1", tmp_path / "m") / "marking.toml"
    tasks = tasks_in([LESSONS["window"], LESSONS["compaction"]])

    def read(file):
        assert all(
            each.earned(None) == 0 for each in map(MarkingFile(file, LESSONS).applied_to, tasks)
        )

    fuzz(file.read_bytes(), as_file(file, read), CourseError, with_odd_toml)


@pytest.mark.parametrize("name", ["answers.json", "vectors.json", "model.json"])
def test_what_comes_with_a_model(tmp_path, name):
    sample, read, error = {
        "answers.json": (LESSONS["cache"].folder / name, Recordings.read, CourseError),
        "vectors.json": (SAMPLES / "vectors-v1.json", Plan, CourseError),
        "model.json": (SAMPLES / "model-v1.json", PreparedModel.read, ModelError),
    }[name]
    folder = shutil.copytree(SAMPLES / "course-v1/lessons/1-shorter", tmp_path / "lesson")
    fuzz(sample.read_bytes(), as_file(folder / name, lambda _: read(folder)), error, with_odd_json)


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
