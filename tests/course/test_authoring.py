import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from whatfits.cli import main
from whatfits.course.authoring.lessons import read_course
from whatfits.course.checking import translations
from whatfits.course.errors import CourseError
from whatfits.course.resources import load_strings
from whatfits.course.site.output import write_site
from whatfits.course.site.preview import Preview
from whatfits.course.site.publish import site_files
from whatfits.lab.packer.scenario import vary
from whatfits.lab.packer.scenario_file import dump_scenario
from whatfits.lab.shared.strings import Strings

pytestmark = pytest.mark.slow
EXAMPLE = "lessons/01-example"


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "my course"
    assert main(["new", str(folder)]) == 0
    return folder


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def problems(course, capsys):
    status = main(["check", str(course)])
    errors = capsys.readouterr().err
    assert bool(status) == bool(errors)
    return errors


def test_a_new_course_passes_and_mixes_built_in_stages_with_its_own(course, capsys):
    edit(course / "course.toml", '["window", "example"]', '["cache", "example", "window"]')
    assert problems(course, capsys) == ""
    files = site_files(course)
    index = files["lessons/index.html"].decode()
    assert re.findall(r'<li data-progress-in="(\w+)"', index) == ["cache", "example", "window"]
    assert "Stage 2 of 3" in files["lessons/example/index.html"].decode()
    assert "My course" in index
    assert not any(name.startswith(("zh/", "lessons/tokens")) for name in files)


def test_new_leaves_a_folder_with_files_alone(course, capsys):
    (course / "course.toml").write_text("mine")
    assert main(["new", str(course)]) == 1
    assert "not empty" in capsys.readouterr().err
    assert (course / "course.toml").read_text() == "mine"


def test_the_workflows_own_commands_build_the_course(course):
    workflow = (course / ".github/workflows/pages.yml").read_text()
    commands = re.findall(r"^ +whatfits (.*)", workflow, re.MULTILINE)
    assert len(commands) == 2
    for command in commands:
        launch = f"import sys; sys.path = {sys.path!r}; import whatfits.__main__"
        line = f"{shlex.join([sys.executable, '-c', launch])} {command}"
        subprocess.run(line, shell=True, cwd=course, check=True)
    assert (course / re.search(r"path: (\w+)", workflow)[1] / "index.html").is_file()


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (
            "stages =",
            "stagse =",
            "course.toml:7: There is no “stagse”. The nearest name is “stages”",
        ),
        ('"window", "ex', '"windows", "ex', "course.toml:7: There is no “windows”"),
        ('"example"]', '"window"]', "course.toml:7: “window” is listed twice"),
        ('["window", "example"]', "[]", "course.toml:7: `stages` is empty"),
        ('= ["en"]', '= ["cn"]', "course.toml:10: There is no “cn”"),
        ('= ["en"]', '= ["en", "zh"]', "zh.md: a lesson needs this file"),
        ("solutions = true", 'solutions = "no"', "course.toml:13: At solutions: This must be true"),
        ("format = 2", "format = 3", "needs a newer whatfits"),
    ],
)
def test_a_slip_in_the_manifest_gets_its_line(course, capsys, old, new, says):
    edit(course / "course.toml", old, new)
    assert says in problems(course, capsys)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_a_windows_editor_build_the_same_site(course, encoding):
    before = site_files(course)
    for file in [course / "course.toml", *(course / "lessons").rglob("*.*")]:
        file.write_text(file.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    (course / EXAMPLE / "desktop.ini").touch()
    assert site_files(course) == before


@pytest.mark.parametrize("by_flag", [False, True])
def test_a_build_without_solutions_holds_none(course, tmp_path, by_flag):
    edit(course / EXAMPLE / "solution.py", "ranked", "secret_name")
    assert any(b"secret_name" in data for data in site_files(course).values())
    if not by_flag:
        edit(course / "course.toml", "solutions = true", "solutions = false")
    main(["build", str(course), "--out", str(tmp_path / "out"), *["--no-solutions"] * by_flag])
    pages = [file.read_bytes() for file in (tmp_path / "out").rglob("*.html")]
    assert pages
    assert not any(b"secret_name" in page or b"data-toggle-solution" in page for page in pages)


def test_an_exported_scenario_serves_as_a_lessons(course, capsys):
    edited = vary(read_course(course)[1].scenario, {"window": 44})
    (course / EXAMPLE / "scenario.json").write_text(dump_scenario(edited), encoding="utf-8")
    assert problems(course, capsys) == ""
    assert read_course(course)[1].scenario.window == 44


def test_a_rebuild_does_not_write_over_someone_elses_file(tmp_path):
    write_site({"index.html": b"old"}, tmp_path)
    (tmp_path / "embed.js").write_text("mine")
    with pytest.raises(CourseError, match="Move the file away"):
        write_site({"index.html": b"new", "embed.js": b"ours"}, tmp_path)
    assert [(tmp_path / n).read_text() for n in ("index.html", "embed.js")] == ["old", "mine"]


def test_a_preview_starts_on_a_broken_course_and_recovers(course):
    edit(course / EXAMPLE / "lesson.toml", "minutes", "minuets")
    preview = Preview(course)
    assert "minuets" in json.loads(preview.file("whatfits-preview.json"))["error"]
    assert b"whatfits-preview.js" in preview.file("lessons/example/index.html")
    edit(course / EXAMPLE / "lesson.toml", "minuets =", "minutes  =")
    preview.refresh()
    assert json.loads(preview.file("whatfits-preview.json"))["error"] == ""
    assert b"The loudest item wins" in preview.file("lessons/example/index.html")


def test_a_course_may_be_in_chinese_only(course, capsys):
    (course / EXAMPLE / "en.md").rename(course / EXAMPLE / "zh.md")
    edit(course / "course.toml", 'languages = ["en"]', "")
    assert problems(course, capsys) == ""
    files = site_files(course)
    assert b'<html lang="zh-Hans">' in files["lessons/window/index.html"]
    assert b"data-language" not in files["index.html"]
    assert b"data-model-translated" not in files["lessons/example/index.html"]
    assert not any(name.startswith(("zh/", "en/")) for name in files)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("feedback.count", "# feedback.count", "add the feedback `count`"),
        (', "A slice, `[:n]`, keeps the first `n`."', "", "add hint 2, which en.md has"),
        ("::: figure rank", "", "put `::: figure rank` on a line of its own"),
        ("choices.board", "# choices.board", "There is no “board”"),
        ("[predict]", '[scenario]\n"Were does" = "?"\n[predict]', "has no text “Were does”"),
    ],
)
def test_check_finds_what_a_translation_lacks(course, capsys, old, new, says):
    edit(course / "course.toml", '= ["en"]', '= ["en", "zh"]')
    shutil.copy(course / EXAMPLE / "en.md", course / EXAMPLE / "zh.md")
    edit(course / EXAMPLE / "zh.md", old, new)
    assert says in problems(course, capsys)


def test_check_finds_a_missing_interface_string(course, capsys, monkeypatch):
    english = load_strings("en").messages
    lacking = {**english, "home.all": "All {count}"}
    del lacking["action.undo"]
    locales = {"en": Strings(english), "zh": Strings(lacking)}
    monkeypatch.setattr(translations, "load_strings", locales.get)
    edit(course / "course.toml", '= ["en"]', '= ["zh"]')
    errors = problems(course, capsys)
    assert "add the string action.undo" in errors
    assert "home.all must fill in ['n']" in errors


def test_a_lesson_named_embed_is_saved_for_offline_use_and_packaged(course, tmp_path):
    (course / EXAMPLE).rename(course / "lessons" / "01-embed")
    edit(course / "course.toml", '["window", "example"]', '["embed"]')
    saved = re.findall(r'"address": "([^"]*)"', site_files(course)["offline.js"].decode())
    assert main(["build", str(course), "--scorm", str(tmp_path / "course.zip")]) == 0
    with zipfile.ZipFile(tmp_path / "course.zip") as archive:
        packaged = archive.namelist()
    assert "lessons/embed/" in saved and "lessons/embed/index.html" in packaged
    assert not [name for name in saved + packaged if name.startswith(("embed", "zh/embed"))]
