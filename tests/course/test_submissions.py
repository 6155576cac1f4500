"""Reading submissions and writing grades. tests/browser/test_grading.py runs their code."""

import csv
import io
import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from classroom import RIGHT, as_zip, hand_in, read_grades, rows_in
from support import SAMPLES, built_in_site
from whatfits.cli import main
from whatfits.course.assignment import read_assignment
from whatfits.course.authoring.lessons import read_course
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.authoring.scaffold import new_course
from whatfits.course.errors import CourseError
from whatfits.course.grading.gradescope import results, row_to_report
from whatfits.course.grading.homework import Homework, tasks_in
from whatfits.course.grading.rows import Row, read_rows
from whatfits.course.grading.spreadsheet import spreadsheet
from whatfits.course.grading.submissions import Submission, load_submission
from whatfits.course.grading.uploads import find_uploads
from whatfits.course.site.publish import site_files
from whatfits.lab.exercise.judge import Result
from whatfits.lab.progress import load_progress

SAMPLE = (SAMPLES / "submission-v1.json").read_text(encoding="utf-8")
HOMEWORK = Homework(tasks_in(read_course(SAMPLES / "course-v1")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_frozen_sample_of_version_1_opens(encoding):
    code = "def count(text):\n    return len(text.split())  # 词\n"
    work = {
        "shorter": {
            "answer": json.loads(SAMPLE)["lessons"]["shorter"]["answer"],
            "challenge": True,
            "exercise": True,
            "code": code,
        }
    }
    assert load_submission(SAMPLE.replace("\n", "\r\n").encode(encoding)) == Submission(
        work, "Student 1 学生", "s-001", "2026-12-01T09:30:00Z"
    )


def test_a_submission_can_be_imported_as_progress():
    assert load_progress(SAMPLE).lessons == json.loads(SAMPLE)["lessons"]


def test_scores_that_were_typed_into_the_file_are_passed_over():
    forged = SAMPLE.replace('"hints": 1', '"score": 9').replace('"name"', '"score": 100, "name"')
    assert load_submission(forged) == load_submission(SAMPLE)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "empty"),
        (SAMPLE.encode()[:90], "cut off at line"),
        (SAMPLE.replace('"version": 1', '"version": 3').encode(), "newer whatfits"),
        (SAMPLE.replace('"def count', '7, "x": "').encode(), "lessons.shorter.code"),
        (SAMPLE.replace('"lessons"', '"work"').encode(), "“lessons” is missing"),
        ((SAMPLES / "scenario-v1.json").read_bytes(), "other kind of file"),
        (b"[" * 100_000, "nested"),
        (b" " * (21 * 2**20), "20 MB"),
        (b"\x89PNG\r\n\x1a\n\xff", "wrong kind of file"),
        (b'{"name": "caf\xe9"}', "not UTF-8"),
        (b"%PDF-1.7", "a PDF"),
        (b"PK\x03\x04", "a zip"),
    ],
    ids=range(12),
)
def test_a_file_that_is_no_submission_gets_a_row_with_the_cause_and_no_score(
    tmp_path, content, says
):
    (file := tmp_path / "bad.json").write_bytes(content)
    row = read_grades(spreadsheet(rows_in([file]), HOMEWORK))["bad"]
    assert (row["status"], row["score"]) == ("unreadable", "")
    assert says in row["notes"]


@pytest.mark.skipif(os.name == "nt", reason="needs pipes and links")
def test_a_folder_gives_every_file_but_the_systems_own(tmp_path):
    for name in ("Student 1/a.json", "b.txt", ".DS_Store", "__MACOSX/._a.json", "Thumbs.db"):
        hand_in(tmp_path / name, name, {})
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("link")
    rows = rows_in([tmp_path])
    assert {row.file.name: row.status for row in rows} == {
        "a.json": "graded",
        "b.txt": "graded",
        "link": "unreadable",
        "pipe": "unreadable",
    }


def test_all_but_the_latest_of_a_student_and_all_copies_are_duplicates(tmp_path):
    def file(stem, name, time, **more):
        return hand_in(tmp_path / stem, name, {"shorter": RIGHT}, saved_at=time, **more)

    files = [
        file("early", "Student 1", "2026-12-01T12:00:00+08:00"),
        file("late", " student  １", "2026-12-01T05:00:00Z"),
        file("renamed", "Student 2", "2026-12-01T05:00:00Z"),
        file("with id", "Student 4", "2026-12-02T00:00:00Z", student_id=7),
        file("same id", "Student 3", "2026-12-01T23:00:00Z", student_id="7"),
        file("namesake", "Student 4", "2026-12-01T22:00:00Z", student_id="8"),
        file("forgot id", "Student 4", "2026-12-01T21:00:00Z"),
    ]
    found = {row.file.name: row.replaced_by or row.copy_of for row in rows_in(files)}
    found = {name: other and other.file for name, other in found.items()}
    assert found == {
        "early": files[1],
        "late": None,
        "renamed": files[1],
        "with id": None,
        "namesake": None,
        "forgot id": None,
        "same id": files[3],
    }


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1", 'a;"=1', "a\n=1", "a\t=1"],
)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_assumes(text, separator):
    row = Row(Path(text), Submission({text: {}}, text, text), copy_of=Row(Path(text)))
    table = spreadsheet([row], HOMEWORK).decode("utf-8-sig")
    lines = list(csv.reader(io.StringIO(table, newline=""), delimiter=separator))
    assert len(lines) == 2
    assert [cell for cell in lines[1] if cell.lstrip(' "').startswith((*"=+-@＝\t\r",))] == []


def test_names_in_any_script_reach_excel_unchanged():
    name = '学生 Ünï O\'Neil-טל, "1" 😀'
    data = spreadsheet([Row(Path("a\udcff.json"), Submission({}, name))], HOMEWORK)
    assert data.startswith(b"\xef\xbb\xbf")
    assert read_grades(data)["a "]["name"] == name


def test_what_a_students_code_answers_never_reaches_the_spreadsheet():
    row = Row(Path("a"), Submission({}, "Student 1"), verdicts={"shorter": Result("=cmd")})
    assert read_grades(spreadsheet([row], HOMEWORK))["a"]["exercise:shorter"] == "failed"


def test_gradescope_gets_the_latest_submission_among_the_uploads(tmp_path):
    old = hand_in(tmp_path / "old.json", "Student 1", {}, saved_at="2026-01-01T00:00:00Z")
    new = hand_in(tmp_path / "new.json", "Student 1", {}, saved_at="2026-01-02T00:00:00Z")
    others = [SAMPLES / "link-v1.txt", SAMPLES / "progress-v1.json"]
    assert row_to_report(rows_in([*others, old, new])).file == new
    report = json.loads(results(row_to_report(rows_in(others[:1])), HOMEWORK))
    assert report["score"] == 0
    assert "wrong kind of file" in report["output"]
    with pytest.raises(CourseError, match="one student"):
        row_to_report(rows_in([new, hand_in(tmp_path / "b.json", "Student 2", {})]))


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["nowhere"], "no such file"),
        (["empty"], "no files to grade"),
        (["a.json", "--out", "mine.csv"], "Add --force"),
        (["a.json", "--out", "empty"], "is a folder"),
        (["a.json", "--stages", "widnow"], "nearest name is “window”"),
        (["a.json", "--assignment", "#assignment=1/window,tok"], "not a whole assignment link"),
        (["a.json", "--assignment", "#assignment=1/widnow//"], "nearest name is “window”"),
        (["a.json", "--assignment", "#assignment=3/window//"], "newer whatfits"),
        (["a.json", "--assignment", "#assignment=2/Mine/window//"], "for the course “Mine”"),
        ([str(SAMPLES / "submission-v2.json"), "--stages", "window"], "with --course"),
        (["a.json", "--marking", "none.toml"], "no such file"),
        (["a.json", "--report", "mine.csv"], "Add --force"),
        (["a.json", "--report", "grades.csv"], "for something else"),
        (["a.json", "--roster", "mine.csv"], "headings of a gradebook"),
        (["mine.csv", "--stages", "window", "--out", "new/a.csv"], "nobody was graded"),
    ],
)
def test_a_mistaken_command_says_why_and_writes_nothing(
    tmp_path, monkeypatch, capsys, arguments, says
):
    monkeypatch.chdir(tmp_path)
    hand_in(tmp_path / "a.json", "Student 1", {})
    Path("empty").mkdir()
    Path("mine.csv").write_text("marks")
    assert main(["grade", *arguments]) == 1
    assert says in capsys.readouterr().err
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.json", "empty", "mine.csv"]
    assert Path("mine.csv").read_text() == "marks"


def test_the_frozen_sample_with_an_assignment_opens_for_grading_and_as_progress():
    text = (SAMPLES / "submission-v1-assignment.json").read_text("utf-8")
    assert load_submission(text).lessons == json.loads(text)["lessons"]
    assert load_progress(text).lessons == json.loads(text)["lessons"]
    assert read_assignment(load_submission(text).assignment) == (
        ["compaction.design"],
        "",
        "Week 2",
        "",
    )


@pytest.mark.parametrize(("version", "course"), [(1, ""), (2, "My course/课")])
def test_the_frozen_assignment_links_open_and_cut_short_never_name_fewer_stages(version, course):
    link = (SAMPLES / f"assignment-v{version}.txt").read_text()
    assignment = read_assignment(link)
    assert assignment == (["shorter", "again"], "2027-01-12", "Week 1: 窗口 (a/b)", course)
    assert read_assignment(assignment.fragment) == assignment
    for end in range(len(link)):
        with suppress(CourseError):
            assert read_assignment(link[:end]).keys == ["shorter", "again"]


def test_a_submission_is_refused_by_another_course_unless_it_names_none():
    files = [SAMPLES / f"submission-v{n}.json" for n in (1, 2)]
    own = read_manifest(SAMPLES / "course-v2-manifest").id
    assert [row.status for row in read_rows(find_uploads(files), own)] == ["graded"] * 2
    old, new = read_rows(find_uploads(files), read_manifest().id)
    assert old.submission and not new.submission
    assert new.problem == f"It is for the course “{own}”. Name that course's folder with --course."
    assert load_progress(files[1].read_bytes())


def test_new_courses_differ_and_git_leaves_out_what_is_about_students(tmp_path):
    for name in "ab":
        new_course(tmp_path / name)
    assert len({read_manifest(each).id for each in (tmp_path / "a", tmp_path / "b", None)}) == 3
    course = tmp_path / "a"
    public = {each.relative_to(course).as_posix() for each in course.rglob("*") if each.is_file()}
    public.add("lessons/02-giving-feedback/data.csv")
    private = """grades.csv grades-canvas.csv results.json report.html report-feedback/Ann.html
        submissions.zip submissions/a.json leeann_101_9_a.json week1/gradebook.xlsx marking.toml
        week1/whatfits-submission-Ann.json Ann_1_assignsubmission_file/a.txt week1.html"""
    for name in [*private.split(), *public]:
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).touch()
    subprocess.run(["git", "init", "-q"], cwd=course, check=True)
    listed = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=course)
    assert {*listed.decode().split()} == public


def test_an_instructors_own_site_shows_commands_and_links_for_that_course():
    files = site_files(SAMPLES / "course-v2-manifest", put_off={})
    for page in ("assignment/index.html", "teach/index.html"):
        assert b"submissions.zip --course . --" in files[page]
        assert b"--course" not in built_in_site()[page]
    assert b"#assignment=2/built-in/" in built_in_site()["teach/index.html"]


def test_a_huge_written_answer_is_cut_to_what_a_spreadsheet_takes():
    row = Row(Path("a"), Submission({"shorter": {"why": "😀;=" * 200_000}}, "Student 1"))
    cell = read_grades(spreadsheet([row], HOMEWORK))["a"]["why:shorter"]
    assert 30_000 < len(cell.encode("utf-16-le")) / 2 <= 32_767 and cell.endswith("the rest.]")


def test_a_zip_is_read_as_downloaded_and_each_name_says_whose_file_it_is(tmp_path):
    members = {
        "studentone_LATE_101_9_a_202_7_b.json": SAMPLE,
        "Student 2_55_assignsubmission_file/Student 3_66_assignsubmission_.json": SAMPLE,
        "studentfour_104_text.html": "<p>Hello",
        "../../up.json": SAMPLE,
        "__MACOSX/._a.json": "",
        "folder/": "",
    }
    rows = rows_in([as_zip(tmp_path / "all.ZIP", members)])
    assert [(row.uploader, bool(row.submission)) for row in rows] == [
        (None, True),
        (("moodle", "55", "Student 2", False), True),
        (("canvas", "104", "studentfour", False), False),
        (("canvas", "101", "studentone", True), True),
    ]
    assert [each.name for each in tmp_path.iterdir()] == ["all.ZIP"]


def test_a_zip_past_a_limit_or_cut_short_is_refused_whole(tmp_path, monkeypatch):
    many = as_zip(tmp_path / "many.zip", dict.fromkeys(map(str, range(20_001)), ""))
    large = as_zip(tmp_path / "large.zip", {"a": " " * 2**20, "b": " "})
    (cut := tmp_path / "cut.zip").write_bytes(many.read_bytes()[:999])
    monkeypatch.setattr("whatfits.course.grading.uploads.MOST_MEGABYTES", 1)
    for file, says in ((many, "20,001 files"), (large, "over 1 MB"), (cut, "incomplete")):
        with pytest.raises(CourseError, match=says):
            next(find_uploads([file]))
