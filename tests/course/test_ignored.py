"""An author or a grader hears of whatever is ignored."""

import posixpath
import re
from pathlib import Path

import pytest

from classroom import hand_in, rows_in
from support import built_in_course, sample_lesson
from whatfits.cli import main
from whatfits.course.authoring.lessons import read_course
from whatfits.course.checking import translations
from whatfits.course.grading.homework import Homework, tasks_in
from whatfits.course.site.publish import site_files

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


@pytest.fixture
def lesson(tmp_path):
    return sample_lesson(tmp_path)


def append(file, text):
    file.write_text(file.read_text() + text)


def check(lesson, capsys):
    status = main(["check", str(lesson.parents[1])])
    return status, capsys.readouterr().err.replace(f"{lesson}/", "").replace(
        f"{lesson.parents[1]}/", ""
    )


def test_a_picture_is_in_the_build_wherever_the_lesson_is_shown(lesson):
    (lesson / "my box.png").write_bytes(PNG)
    append(lesson / "en.md", "\n![A box](my%20box.png)\n")
    files = site_files(lesson.parents[1])
    for folder in ("lessons/shorter", "embed/shorter"):
        source = re.search(
            r'<img src="([^"]+)" alt="A box"', files[f"{folder}/index.html"].decode()
        )
        assert files[posixpath.normpath(f"{folder}/{source[1]}")] == PNG


@pytest.mark.parametrize("target", ["gone.png", "../../secret.png", "https://example.org/a.png"])
def test_a_picture_that_is_not_in_the_lessons_folder_gets_a_warning(lesson, capsys, target):
    (lesson.parents[1] / "secret.png").write_bytes(PNG)
    append(lesson / "en.md", f"\n![A box]({target})\n")
    status, said = check(lesson, capsys)
    assert status == 0 and re.fullmatch(
        rf"warning: en.md:\d+: the picture {target} is not .*\n", said
    )


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("course.toml", "course.toml:2: “shorter” is not in `stages`, so 1-shorter is left out"),
        ("course.toml.txt", "course.toml.txt: this is not read. Rename it to course.toml."),
    ],
)
def test_a_lesson_or_a_manifest_that_is_passed_over_gets_a_warning(lesson, capsys, name, says):
    (lesson.parents[1] / name).write_text('format = 1\nstages = ["cache"]\nlanguages = ["en"]\n')
    status, said = check(lesson, capsys)
    assert status == 0 and said.count("\n") == 1 and said.startswith(f"warning: {says}")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("`{{ user_name }}`", "<code>{{ user_name }}</code>"),
        ("`{{ }}` and `{# note #}`", "<code>{{ }}</code> and <code>{# note #}</code>"),
        ("`{% if x %}` or `{#`", "<code>{% if x %}</code> or <code>{#</code>"),
        ("```\n{{ 1 + 1 }} {# a #}\n```", "{{ 1 + 1 }} {# a #}"),
        ("`{{ start.cost.note }} of {{ n }}`", "<code>5 of {{ n }}</code>"),
        ("{% for k in start.kept %}`{{ k }}` {% endfor %}", "<code>note</code>"),
        (
            "{% raw %}`{{ start }}`{% endraw %} `{{ '{{' }}`",
            "<code>{{ start }}</code> <code>{{</code>",
        ),
        ("`{% raw %}{{ x }}{% endraw %}`", "<code>{{ x }}</code>"),
    ],
)
def test_braces_in_code_stay_text_unless_they_quote_the_engine(lesson, written, shown):
    append(lesson / "en.md", f"\n{written}\n")
    assert shown in read_course(lesson.parents[1])[0].sections[-1].html


def test_deep_toml_gets_one_line(lesson, capsys):
    append(lesson / "lesson.toml", "deep = " + "[" * 5000)
    assert check(lesson, capsys) == (
        1,
        "lesson.toml:1: this TOML is nested too deeply. Check its brackets.\n",
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["checks.py", "wrong/gaps.py"])
def test_lesson_code_that_never_ends_is_stopped_and_named(lesson, capsys, monkeypatch, name):
    monkeypatch.setattr("whatfits.course.authoring.course_file.MOST_SECONDS", 2)
    append(lesson / name, "while True: x = 1\n")
    line = (lesson / name).read_text().count("\n")
    status, said = check(lesson, capsys)
    assert status == 1 and said.startswith(f"{name}:{line}: this ran for 2 seconds.")


def test_a_singular_that_a_script_names_must_be_in_every_language(monkeypatch):
    assert list(translations.interface_problems("zh")) == []
    monkeypatch.setattr(translations, "_scripts", lambda: 't("unit.words.one")')
    [problem] = translations.interface_problems("zh")
    assert "add the string unit.words.one" in str(problem)


@pytest.mark.parametrize(
    ("name", "data", "what"),
    [
        ("work.py", b"COSTS = {'a': 1}\n", "Python code, "),
        ("screenshot.png", PNG, "an image, "),
        ("renamed.json", PNG, ""),
    ],
)
def test_code_or_an_image_is_called_the_wrong_kind_of_file(tmp_path, name, data, what):
    (tmp_path / name).write_bytes(data)
    [row] = rows_in([tmp_path / name])
    assert row.problem.startswith(f"It is the wrong kind of file: {what}not the one")


@pytest.mark.parametrize(
    ("typed", "statuses"),
    [
        *((each, ["graded"] * 2) for each in ("n/a", "N/A", "none", "-", "000", "无")),
        ("s7", ["graded", "duplicate"]),
    ],
)
def test_what_people_type_for_no_id_makes_no_duplicate(tmp_path, typed, statuses):
    files = [hand_in(tmp_path / f"{n}.json", n, {"window": n}, student_id=typed) for n in "AB"]
    assert [row.status for row in rows_in(files)] == statuses


def test_a_row_names_code_that_was_not_graded_and_no_starter_is_an_attempt(tmp_path):
    window = next(each for each in built_in_course() if each.slug == "window")
    starter = (window.folder / "starter.zh.py").read_text(encoding="utf-8")
    [row] = rows_in([hand_in(Path(tmp_path, "a.json"), "A", {"window": starter, "cache": "x = 1"})])
    tasks = tasks_in([window])
    assert row.code(tasks[0]) is None
    assert "Has code for stages not graded here: cache." in row.notes(Homework(tasks))
