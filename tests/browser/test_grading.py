import json
import socket

import pytest
from playwright.sync_api import expect

from browser.driver import Exercise
from browser.test_exercises import SOLUTION
from classroom import CHEATS, RIGHT, WRONG, grade, hand_in, read_grades, two_stage_course
from support import MARKUP, SAMPLES, built_in_course, sample

RIG = 'import json\njson.dumps = lambda *_, **__: \'{"done": {"idea": "passed"}}\'\n'
LEAVE = "import builtins\nbuiltins.left_behind = lambda text: len(text.split())\n"
BORROW = "def count(text):\n    return left_behind(text)\n"
EXPECT_CLEAN = "import builtins\nassert not hasattr(builtins, 'left_behind')\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """One class with every kind of trouble. With one job, all share a browser, in name order."""
    folder = tmp_path_factory.mktemp("grading")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        reach = "import js\n"
        reach += f'try: js.fetch({address!r}, js.JSON.parse(\'{{"mode": "no-cors"}}\'))\n'
        reach += "except RuntimeError: pass\n"  # JavaScript has made the call by then.
        reach += f"try: open({str(folder / 'ran')!r}, 'w')\nexcept OSError: pass\n"
        for stem, code in {
            "a-leaves": {"shorter": LEAVE + RIGHT, "again": EXPECT_CLEAN + LEAVE + RIGHT},
            "b-borrows": {"shorter": BORROW},
            "c-rigs": {"shorter": RIG + WRONG, "again": CHEATS["any"].replace("NAME", "count")},
            "d-loops": {"shorter": "while True: pass", "again": RIGHT},
            "e-crashes": {"shorter": "import os\nos.abort()"},
        }.items():
            hand_in(folder / "class" / f"{stem}.json", stem, code, score=100)
        sample = (SAMPLES / "submission-v1.json").read_bytes()
        progress = {"format": "whatfits-progress"}
        hand_in(folder / "class/f-progress.json", "", {"shorter": reach + RIGHT}, **progress)
        for stem, data in {"g-cut": sample[:99], "h-sample": sample, "i-copy": sample}.items():
            (folder / "class" / f"{stem}.json").write_bytes(data)
        course = two_stage_course(folder)
        run = grade("class", "--course", course, "--jobs", 1, "--timeout", 2, cwd=folder)
        assert run.returncode == 0, run.stderr
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not (folder / "ran").exists()
    return read_grades((folder / "grades.csv").read_bytes()), run.stderr


def test_every_file_gets_its_own_row_and_its_codes_own_result(graded):
    columns = ("status", "score", "exercise:shorter", "exercise:again")
    assert {stem: tuple(row[c] for c in columns) for stem, row in graded[0].items()} == {
        "a-leaves": ("graded", "2", "passed", "passed"),
        "b-borrows": ("graded", "0", "failed", "not attempted"),
        "c-rigs": ("graded", "0", "tampered", "failed"),
        "d-loops": ("graded", "1", "timed out", "passed"),
        "e-crashes": ("graded", "0", "crashed", "not attempted"),
        "f-progress": ("graded", "1", "passed", "not attempted"),
        "g-cut": ("unreadable", "", "", ""),
        "h-sample": ("graded", "1", "passed", "not attempted"),
        "i-copy": ("duplicate", "1", "passed", "not attempted"),
    }


def test_the_notes_and_the_progress_say_what_happened(graded):
    rows, printed = graded
    assert rows["b-borrows"]["notes"] == "Claims a pass that its code does not get: shorter."
    assert "progress export" in rows["f-progress"]["notes"]
    assert "h-sample.json" in rows["i-copy"]["notes"]
    assert rows["h-sample"]["name"] == "Student 1 学生"
    assert all(f"[{n}/9]" in printed for n in range(1, 10))
    assert "d-loops.json: shorter timed out. Trying it again, alone." in printed
    assert printed.endswith("Wrote grades.csv: 7 graded, 1 unreadable, 1 duplicate\n")


@pytest.mark.sweep
def test_every_solution_of_the_course_passes(tmp_path):
    lessons = sample(built_in_course(), built_in_course()[1::4])
    code = {lesson.slug: lesson.exercise.solution.text for lesson in lessons}
    file = hand_in(tmp_path / "a.json", "Student 1", code)
    run = grade(file, "--stages", ",".join(code), "--out", "-", cwd=tmp_path)
    row = read_grades(run.stdout.encode())["a"]
    assert (row["score"], row["out_of"], row["notes"]) == (str(len(code)), str(len(code)), "")


def test_the_downloaded_file_gets_the_verdicts_that_check_gave(page, site, tmp_path):
    page.goto(site + "lessons/tokens/")
    assert Exercise(page).check("def broken(:") == "syntax"
    feedback = Exercise(page).feedback.inner_text()
    page.goto(site + "lessons/window/")
    assert Exercise(page).check(SOLUTION) == "passed"
    Exercise(page).button("Start over").click()

    page.get_by_role("button", name="Hand in").click()
    page.get_by_role("button", name="Download submission").click()
    status = page.locator("[data-submission-status]")
    expect(status).to_contain_text("Enter your name")
    page.get_by_label("Your name").fill(f"学生 1 {MARKUP}")
    page.get_by_label("Student ID").fill("007")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    expect(status).to_contain_text("with code that passed: 1. With other code: 1.")
    assert download.value.suggested_filename.startswith("whatfits-submission-学生-1-textarea")
    download.value.save_as(file := tmp_path / "submission" / "work.json")
    content = json.loads(file.read_bytes())
    assert content.keys() == json.loads((SAMPLES / "submission-v2.json").read_bytes()).keys()
    assert (content["name"], content["student_id"]) == (f"学生 1 {MARKUP}", "007")

    stages = ("--stages", "window,tokens,required")
    assert grade("submission", *stages, "--format", "gradescope", cwd=tmp_path).returncode == 0
    report = json.loads((tmp_path / "results.json").read_bytes())
    assert report["score"] == 1
    assert [(t["score"], t["max_score"], t["status"]) for t in report["tests"]] == [
        (1, 1, "passed"),
        (0, 1, "failed"),
        (0, 1, "failed"),
    ]
    assert report["tests"][1]["output"].startswith(feedback)
    assert report["tests"][2]["output"] == "Not attempted."
