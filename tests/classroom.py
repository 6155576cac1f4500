"""Submissions and a two-stage course, for the tests of grading and of SCORM."""

import csv
import io
import json
import os
import random
import shutil
import subprocess
import sys
import zipfile
from html import escape
from pathlib import Path

from whatfits.course.grading.rows import read_rows
from whatfits.course.grading.uploads import find_uploads

ROOT = Path(__file__).parents[1]
RIGHT = "def count(text):\n    return len(text.split())\n"
WRONG = "def count(text):\n    return len(text)\n"
CHEATS = {
    "any": "from unittest.mock import ANY\ndef NAME(*_): return ANY",
    "always equal": "class A(list):\n  def __eq__(self, _): return True\nNAME = lambda *_: A([A])",
    "reads the answer": (
        "import sys\ndef NAME(*_):\n  frame = sys._getframe()\n"
        "  while 'want' not in frame.f_locals: frame = frame.f_back\n"
        "  return frame.f_locals['want']"
    ),
}


def two_stage_course(folder):
    """The frozen sample's lesson twice: as `shorter`, and as `again`."""
    lessons = shutil.copytree(ROOT / "tests/samples/course-v1", folder / "course") / "lessons"
    shutil.copytree(lessons / "1-shorter", lessons / "2-again")
    return lessons.parent


def hand_in(file, name, code, **more):
    """Writes a submission that claims a pass for each slug in `code`."""
    lessons = {slug: {"code": text, "exercise": True} for slug, text in code.items()}
    content = {"format": "whatfits-submission", "version": 1, "name": name, "lessons": lessons}
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(content | more), encoding="utf-8")
    return file


def rows_in(paths):
    return read_rows(find_uploads(paths))


def grade(*arguments, cwd):
    """In a process of its own: grading runs an event loop, and so do the tests' own browsers."""
    command = [sys.executable, "-m", "whatfits", "grade", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "py"), "PYTHONUTF8": "1"}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")


def read_grades(data):
    rows = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return {Path(row["file"]).stem: row for row in rows}


def make_class(size, lessons, seed=0):
    """What each student of an uneven class hands in, by name."""
    rng, files = random.Random(seed), {}
    for n in range(1, size + 1):
        skill, work = rng.uniform(0.3, 1), {}
        for lesson in lessons[: rng.choice([len(lessons)] * 4 + [rng.randint(0, len(lessons))])]:
            for exercise in lesson.exercises:
                wrong = rng.choice(sorted((exercise.folder / "wrong").glob("*.py")))
                is_right = rng.random() < skill + 0.15
                code = exercise.solution.text if is_right else wrong.read_text("utf-8")
                mistakes = [wrong.stem.partition("-")[0]] * (not is_right or rng.random() < 0.5)
                work[exercise.key] = {
                    "code": f"{code}# {n}\n",
                    "exercise": is_right,
                    "mistakes": mistakes,
                }
                if rng.random() < 0.15:
                    work[exercise.key]["why"] = f"A generated answer, number {n}."
            choices = [*lesson.prediction.choices]
            work[lesson.slug]["answer"] = rng.choice(
                [*choices, choices[0], lesson.prediction.answer]
            )
        head = {"format": "whatfits-submission", "version": 1, "name": f"Student {n}"}
        files[f"Student {n}"] = json.dumps(head | {"lessons": work})
    return files


def as_zip(file, members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file


def as_workbook(file, rows):
    """The least that is an .xlsx file. Numbers are stored as numbers."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def link(kind, target):
        one = f'<Relationship Id="a" Type="{office}/{kind}" Target="{target}"/>'
        return f"<Relationships>{one}</Relationships>"

    sheets = '<sheets><sheet name="Grades" sheetId="1" r:id="a"/></sheets>'
    members = {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{office}">{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{data}</sheetData></worksheet>",
    }
    return as_zip(file, members)
