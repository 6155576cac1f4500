import shutil

import pytest

from support import SAMPLES, sample_lesson
from whatfits.cli import main
from whatfits.course.authoring.lessons import read_course
from whatfits.course.site.publish import site_files


@pytest.fixture
def lesson(tmp_path):
    return sample_lesson(tmp_path)


def check(lesson, capsys):
    status = main(["check", str(lesson.parents[1])])
    return status, capsys.readouterr().err.replace(f"{lesson}/", "")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_the_frozen_course_of_version_1_checks_and_builds(capsys):
    lesson = SAMPLES / "course-v1/lessons/1-shorter"
    status, said = check(lesson, capsys)
    assert status == 0 and said.startswith("warning: checks.py:17: `diagnose` is not called")
    files = site_files(lesson.parents[1])
    assert b"The note takes 5 words." in files["lessons/shorter/index.html"]


def test_the_frozen_manifest_of_version_1_builds():
    files = site_files(SAMPLES / "course-v1-manifest")
    assert "两课" in files["lessons/cache/index.html"].decode()
    english = files["en/lessons/cache/index.html"]
    assert b"Two stages" in english
    assert b'rel="next" href="../window/"' in english
    assert b"data-toggle-solution" not in english


def test_a_new_folder_is_all_that_a_new_lesson_needs(lesson):
    edit(shutil.copytree(lesson, lesson.with_name("10-later")) / "en.md", '"Word"', '"Gap"')
    files = site_files(lesson.parents[1])
    assert b'href="later/"' in files["lessons/index.html"]
    assert b'rel="next" href="../later/"' in files["lessons/shorter/index.html"]
    assert b"<dt>Gap</dt>" in files["glossary/index.html"]


def test_numbers_and_the_prediction_follow_the_scenario(lesson):
    assert read_course(lesson.parents[1])[0].prediction.answer == "no"
    edit(lesson / "scenario.json", "We will meet at noon.", "At noon.")
    (changed,) = read_course(lesson.parents[1])
    assert changed.prediction.answer == "yes"
    assert "takes 2 words" in changed.sections[1].html


def test_files_saved_on_windows_are_the_same(lesson, capsys):
    for file in lesson.rglob("*.*"):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert check(lesson, capsys) == (0, "")


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        ("starter.py", "0", "len(text.split())", "starter.py:1: the starter already passes"),
        ("solution.py", ".split()", "", "solution.py:1: the solution fails with `characters`"),
        ("wrong/gaps.py", '")', '") + 1', "wrong/gaps.py:1: this wrong answer passes"),
        ("wrong/gaps.py", 'text.count(" ")', "None", "`nothing`, not `gaps`"),
        ("en.md", "feedback.gaps", "feedback.gap", "en.md:20: add the feedback `gaps`"),
        ("en.md", "summary", "sumary", "en.md:3: There is no “sumary”. The nearest name is"),
        ("en.md", "start.cost.note", "start.cost.nte", "en.md:27: a {{ }} expression failed"),
        ("en.md", "{{ start.cost", "{{ strat.cost", "en.md:27: There is no “strat”"),
        ("en.md", "try:small", "try:smal", "en.md:27: There is no “smal”"),
        ("en.md", "::: challenge", "", "put `::: challenge` on a line"),
        ("en.md", '"Shorter"', "Shorter", "en.md:2: this is not valid TOML"),
        ("lesson.toml", "format = 1", "format = 99", "lesson.toml:1: this lesson needs a newer"),
        ("lesson.toml", "small = { window", "small = { windw", "lesson.toml:11: There is no"),
        ("lesson.toml", "small.dropped", "small.kept", "lesson.toml:15: exactly one choice"),
        ("lesson.toml", "start = { window = 3", "start = { window = 9", "solved from the start"),
        ("lesson.toml", '"Noon."', '"Soon."', "lesson.toml:22: the solution misses the goal"),
        ("lesson.toml", '"note.content"', '"note.priority"', "undo your change to content"),
        ("scenario.json", '"window": 10', '"window": -1', "scenario.json:4: At window"),
        ("scenario.json", '"words",', '"words"', "scenario.json:6: The JSON is broken"),
        ("checks.py", "sentence(rng, size)", "sentenc(rng)", "checks.py:10: NameError"),
        ("checks.py", "FUNCTION =", "raise SystemExit\nFUNCTION =", "checks.py:4: SystemExit"),
        ("checks.py", '= "count"', "= len", "checks.py:4: `FUNCTION` must be only"),
        ("solution.py", "split()", "split(", "solution.py:2: SyntaxError"),
        ("solution.py", "split()", "splat()", "It raised AttributeError"),
        ("wrong/gaps.py", "def count", "def other", "gaps.py:1: define `count`"),
        ("en.md", '"Shorter"', "“Shorter”", "in place of the left double quotation mark"),
        ("lesson.toml", "format = 1", "format =\xa01", "in place of the no-break space"),
        ("lesson.toml", "[predict]", "[figure.a]\n[predict]", "The nearest name is “figures”"),
        ("checks.py", "def draw", "def drew", "checks.py:1: define `draw`"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_fix(lesson, capsys, file, old, new, says):
    edit(lesson / file, old, new)
    status, errors = check(lesson, capsys)
    assert status == 1
    assert says in errors


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [("return 0", "return\xa00", "2: SyntaxError"), ("def count", "def cont", "1: define `count`")],
)
def test_a_starter_that_cannot_be_called_gets_a_warning(lesson, capsys, old, new, says):
    edit(lesson / "starter.py", old, new)
    status, said = check(lesson, capsys)
    assert status == 0 and said.startswith(f"warning: starter.py:{says}")


@pytest.mark.parametrize(
    ("examine", "is_warned"),
    [
        ('def examine(names, _): assert names["count"]("a b") == 2', True),
        ('async def examine(names, _): await call_each(names["count"], [["a b"]])', False),
    ],
)
def test_checks_whose_verdict_the_code_could_forge_get_a_warning(
    lesson, capsys, examine, is_warned
):
    edit(lesson / "checks.py", "import Drawing", "import call_each, Drawing")
    edit(lesson / "checks.py", "def draw", f"{examine}\ndef draw")
    status, said = check(lesson, capsys)
    assert (status, "Make it `async`" in said) == (0, is_warned)


def test_two_wrong_answers_are_needed(lesson, capsys):
    (lesson / "wrong" / "gaps.py").unlink()
    assert "wrong: add 2 wrong answers" in check(lesson, capsys)[1]
