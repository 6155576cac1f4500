"""Unseen cases, partial credit, the marking file and the report. The code runs on the host."""

import json
import re
import shutil
from dataclasses import replace

import pytest
from markupsafe import Markup

from classroom import as_zip, hand_in, read_grades, rows_in, saved, submission
from support import MARKUP, SAMPLES, built_in_course, built_in_site
from whatfits.cli import main
from whatfits.cli.grade import result_in_words
from whatfits.course.assignment import Assignment
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.errors import CourseError, CourseWarning
from whatfits.course.grading import gradescope
from whatfits.course.grading.homework import Homework, Task, tasks_in
from whatfits.course.grading.load_homework import load_homework, with_fair_seeds
from whatfits.course.grading.matching import match
from whatfits.course.grading.report import Tallies, class_report
from whatfits.course.grading.roster import read_roster
from whatfits.course.grading.rows import Row
from whatfits.course.grading.spreadsheet import spreadsheet
from whatfits.course.resources import load_strings
from whatfits.course.site.class_plans import plans_for
from whatfits.course.site.presenting import slides_of
from whatfits.lab.exercise.checks import Checks
from whatfits.lab.exercise.in_process import Candidate
from whatfits.lab.exercise.judge import Result
from whatfits.lab.exercise.worker import Marker

TASKS = {task.key: task for task in tasks_in(built_in_course())}
WINDOW = TASKS["window"]


def answer(key, name="solution"):
    folder = TASKS[key].exercise.folder
    return (folder / ("" if name == "solution" else "wrong") / f"{name}.py").read_text("utf-8")


def mark(task, code, **options):
    checks = Checks(task.exercise.checks.text, **options)
    checks.add_further(task.further.text if task.further else "")
    return Candidate(checks, code, task.lesson.scenario).mark()


def homework_from(marking, keys=("window",)):
    return load_homework(read_manifest(), "en", None, Assignment(keys), marking, None)


@pytest.mark.parametrize("key", TASKS)
def test_on_another_seed_the_solution_passes_and_an_empty_answer_earns_nothing(key):
    task, name = TASKS[key], Checks(TASKS[key].exercise.checks.text).function_name
    assert mark(task, answer(key), seed=len(key)).feedback_code == "passed"
    empty = mark(task, f"def {name}(*_): return []")
    assert empty.properties and not any(empty.properties.values())


def test_code_that_has_learnt_the_pages_cases_passes_there_and_not_under_a_seed():
    checks = Checks(WINDOW.exercise.checks.text)
    table = {repr([*case.values()]): checks.expected(case) for case in checks.cases}
    code = f"def pack(*case): return eval({repr(table)!r}).get(repr([*case]), [])"
    assert mark(WINDOW, code).feedback_code == "passed"
    result = mark(WINDOW, code, seed=1)
    assert result.is_unseen and WINDOW.earned(result) == 0
    assert not mark(WINDOW, answer("window", "exact"), seed=1).is_unseen


def test_the_capstone_earns_credit_by_property_on_further_customers():
    result = mark(TASKS["capstone"], answer("capstone", "tool_order"), seed=3)
    assert [n for n, has in result.properties.items() if not has] == ["tool_order", "bill"]
    assert TASKS["capstone"].earned(result) == 0.57
    assert result.scores[0] == ["served", "48 / 48", "48 / 48"]


@pytest.mark.parametrize(
    ("key", "general", "own"),
    [
        ("compaction.design", "s.startswith(OPENINGS)", '"I will" in s'),
        ("isolate.design", '"INFO" not in line', '"ERROR" in line'),
    ],
)
def test_a_design_that_is_written_for_one_variant_fails_on_another(key, general, own):
    code = answer(key).replace(general, own)
    assert [mark(TASKS[key], code, variant=n).feedback_code == "passed" for n in (1, 2)] == [
        True,
        False,
    ]
    assert len({str(each) for each in TASKS[key].exercise.examples}) == 6


def test_a_judge_that_remembers_gives_each_code_the_verdict_of_one_that_does_not():
    checks = Checks(WINDOW.exercise.checks.text, seed=5)
    marker, right = Marker(checks, WINDOW.lesson.scenario), answer("window")
    late = right.replace("    return", "    kept += ['x'] * (window == 31)\n    return")
    codes = [right, answer("window", "exact"), right + "# 2", late, "pack = 1", "("]
    for code in codes * 2:
        fresh = Candidate(checks, code, WINDOW.lesson.scenario)
        assert Candidate(checks, code).answering(marker.mark(code)) == fresh.mark()
    assert mark(WINDOW, late, seed=5).feedback_code != "passed"


def test_the_frozen_marking_file_sets_the_seed_the_points_and_further_checks():
    homework = homework_from(SAMPLES / "marking-v1/marking.toml", ["window", "compaction.design"])
    window = homework.tasks[0]
    assert (homework.seed, homework.points) == (4711, 12)
    assert window.properties == {"within": 1, "exact": 3, "skips": 1, "Takes no items": 2}
    assert window.earned(mark(window, answer("window", "exact"))) == 5.71
    fussy = mark(window, answer("window").replace("    kept = []", "    kept = [] * len(items[0])"))
    assert fussy.feedback_code == "passed" and window.earned(fussy) == 7.14


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("exact =", "exakt =", "marking.toml:6: .*“exact”"),
        ("stages.window", "stages.widnow", "“window”"),
        ("points = 10", "points = -1", "marking.toml:5"),
        ("compaction.design", "window.design", "no design exercise"),
        ("format = 1", "format = 2", "newer whatfits"),
        ("cases=[", "holds=lambda *_: False, cases=[", "own solution lacks"),
        ("Property(", "Proprety(", "window.py:1: NameError"),
    ],
)
def test_a_slip_in_the_marking_file_is_named_before_anyone_is_marked(tmp_path, old, new, says):
    for file in shutil.copytree(SAMPLES / "marking-v1", tmp_path / "m").iterdir():
        file.write_text(file.read_text().replace(old, new))
    with pytest.raises(CourseError, match=says):
        homework_from(tmp_path / "m/marking.toml")


def test_a_weight_that_an_exercise_no_longer_has_is_ignored_with_a_warning():
    with pytest.warns(CourseWarning) as warned:
        homework = homework_from(SAMPLES / "marking-v1-weights.toml", ["required", "sources"])
    said = [re.search(r"toml:(\d+): .*“(\w+)”", str(each.message)).groups() for each in warned]
    assert said == [("5", "twins"), ("5", "no_room"), ("9", "duplicate")]
    required, sources = homework.tasks
    assert required.properties == {"costs": 3, "overflow": 1, "whole": 1}
    assert [each.earned(mark(each, answer(each.key))) for each in (required, sources)] == [10, 4]
    assert required.earned(Result("wrong", properties={"costs": True})) == 6


def test_a_seed_on_which_the_solution_fails_is_not_used():
    cases = {repr([*each.values()]) for each in Checks(WINDOW.exercise.checks.text).cases}
    code = answer("window").replace(
        "    kept = []", f"    kept = [0] * (repr([items, window]) not in {cases})"
    )
    exercise = replace(WINDOW.exercise, solution=replace(WINDOW.exercise.solution, text=code))
    with pytest.warns(CourseWarning, match="fails on seed 9"):
        tasks = with_fair_seeds([Task(WINDOW.lesson, exercise), WINDOW], 9, ["window"])
    assert [task.is_unseen for task in tasks] == [False, True]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder, homework = tmp_path_factory.mktemp("class"), Homework([WINDOW, TASKS["tokens"]], 4711)
    exact, right = answer("window", "exact") + f"# {MARKUP}", answer("window")
    students = {
        MARKUP: {"window": {"code": exact, "answer": "higher", "why": f"={MARKUP}"}},
        "../Student 2": {
            "window": {"code": right, "answer": "higher", "mistakes": ["exact", MARKUP]}
        },
        "Student/2": {
            "window": {"code": right, "answer": "lower"},
            "tokens": {"code": answer("tokens")},
        },
        "Student 4": {"window": {"answer": [], "mistakes": 7, "why": {}, "variant": "x"}},
    }
    for n, (name, lessons) in enumerate(students.items()):
        hand_in(folder / f"{n}.json", name, {}, lessons=lessons)
    for row in (rows := rows_in([folder])):
        row.verdicts = {
            task.key: mark(task, row.code(task)) for task in homework.tasks if row.code(task)
        }
    return rows, homework


def test_wrong_predictions_that_tie_are_all_named(tmp_path):
    for choice in ("higher", "same"):
        hand_in(tmp_path / f"{choice}.json", choice, {}, lessons={"window": {"answer": choice}})
    (trouble,) = Tallies(rows_in([tmp_path]), Homework([WINDOW]), load_strings()).troubles
    choices = WINDOW.lesson.prediction.choices
    assert trouble.text == f"{choices['higher']} / {choices['same']}"


def test_the_old_columns_keep_their_meaning_beside_the_points(marked):
    row = read_grades(spreadsheet(*marked))["0"]
    assert [*row][:9] == [
        *("file", "name", "student_id", "status", "score", "out_of", "notes"),
        *("exercise:window", "exercise:tokens"),
    ]
    columns = ("score", "exercise:window", "points", "lacks:window", "seed", "why:window")
    assert [row[c] for c in columns] == [
        "0",
        "failed",
        "0.5",
        "exact, whole",
        "4711",
        f"'={MARKUP}",
    ]
    (first, *_), homework = marked
    reports = (gradescope.results(first, homework, gives_points=each) for each in (False, True))
    assert [json.loads(each)["score"] for each in reports] == [0, 0.5]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_report_counts_the_class_and_keeps_its_text_as_text(marked, language):
    report, pages = class_report(*marked, None, "feedback", load_strings(language))

    def counts(attribute):
        row = re.search(rf"<tr {attribute}>.*?</tr>", report.decode(), re.DOTALL)[0]
        return [*map(int, re.findall(r">(\d+)</td>", row))]

    assert [counts(f'data-prediction="{each}"') for each in ("higher", "lower")] == [[2], [1]]
    assert counts('data-mistake="exact"') == [2, 1]
    assert [counts(f'data-stage="{each}"') for each in ("window", "tokens")] == [
        [3, 2, 2],
        [1, 1, 0],
    ]
    assert len(pages) == 4 and all(re.fullmatch(r"[\w-]+\.html", name) for name in pages)
    for page in (report, *pages.values()):
        assert not re.search(rb"<(script|img|link)|url\((?!data:font/)", page)
    assert report.count(b"data:font/") == 3 and not any(b"data:font/" in p for p in pages.values())
    assert b"&lt;img" in report and not any(b"4711" in page for page in pages.values())


def report_on(tmp_path, students):
    for n, (name, choice) in enumerate(students):
        hand_in(tmp_path / f"{n}.json", name, {}, lessons={"window": {"answer": choice}})
    report, pages = class_report(rows_in([tmp_path]), Homework([WINDOW]), None, "", load_strings())
    return Markup(report.decode().partition("<main>")[2]).striptags(), pages


def test_the_top_card_counts_every_wrong_prediction_once_and_gives_the_answer(tmp_path):
    prediction = WINDOW.lesson.prediction
    wrong = [each for each in prediction.choices if each != prediction.answer]
    choices = [wrong[0], wrong[1], wrong[1], prediction.answer, None]
    text, _ = report_on(tmp_path, zip("ABCDE", choices, strict=True))
    assert re.findall(r"\d of \d predicted wrongly", text) == ["3 of 4 predicted wrongly"]
    right, commonest = (prediction.choices[c].striptags() for c in (prediction.answer, wrong[1]))
    assert f"The right answer: {right} ✗ The commonest wrong choice: {commonest}" in text


def test_the_report_names_everyone_who_has_no_mark_and_tells_namesakes_apart(tmp_path):
    table = [["Student", "ID"], *([name, n] for n, name in enumerate("AABCD", start=1))]
    files = {"a_1_9_x": submission("A"), "a_2_9_x": submission("A"), "b_3_9_x": "%PDF"}
    rows = rows_in([as_zip(tmp_path / "all.zip", files | {"c_4_9_x": submission("A")})])
    matching = match(rows, read_roster(saved(tmp_path, table)))
    report, pages = class_report(rows, Homework([WINDOW]), matching, "", load_strings())
    lists = re.findall(r'data-list="(\w+)"><bdi>(\w)</bdi></p>', report.decode())
    assert lists == [("missing", "D"), ("in_doubt", "C"), ("unreadable", "B")]
    assert pages.keys() == {"A-1.html", "A-2.html", "unmatched-A.html"}


def test_one_student_is_not_plural(tmp_path):
    assert re.search(r"1 ?student graded", report_on(tmp_path, [("A", None)])[0])


def test_the_terminal_counts_design_exercises(tmp_path):
    design = TASKS["compaction.design"]
    row = Row(tmp_path, verdicts={design.key: Result("passed")})
    assert result_in_words(row, Homework([WINDOW, replace(design, points=1)])) == "1 of 2"
    assert result_in_words(row, Homework([WINDOW, design])) == "0 of 1, and 1 optional design"


def test_feedback_files_keep_vowel_signs_and_avoid_the_names_that_windows_reserves(tmp_path):
    names = ["राहुल शर्मा", "Con", "nul.", "COM1", "Jose\u0301", "../.."]
    _, pages = report_on(tmp_path, [(name, None) for name in names])
    stems = ["राहुल-शर्मा", "Con-feedback", "nul-feedback", "COM1-feedback", "José", "student"]
    assert pages.keys() == {f"{stem}.html" for stem in stems}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_stage_has_a_guide_and_slides_that_vote_before_they_tell(language):
    for lesson in built_in_course(None, language):
        assert {*map(len, vars(lesson.guide).values())} <= {2, 3}
        kinds = [each.kind for each in slides_of(lesson)]
        assert kinds[kinds.index("vote") + 1] == "reveal" and kinds[-2:] == ["list", "discuss"]
        shown = [each.figure for each in slides_of(lesson) if each.figure]
        assert "predict" in shown and len(set(shown)) == len(shown) > 1


def test_each_class_of_a_plan_takes_90_minutes_and_a_plan_needs_its_stages():
    plans = [*plans_for(built_in_course())]
    assert [[sum(part.minutes for part in c.parts) for c in plan.classes] for plan in plans] == [
        [90],
        [90, 90, 90],
    ]
    assert [plan.name for plan in plans_for(built_in_course()[:-1])] == ["single"]


def test_the_answer_key_is_written_only_on_request_and_over_nothing_else(tmp_path):
    assert not any(b"data-answer-key" in data for data in built_in_site().values())
    command = [
        "build",
        str(SAMPLES / "course-v1"),
        "--answer-key",
        str(key := tmp_path / "key.html"),
    ]
    assert main(command) == main(command) == 0
    assert "split" in key.read_text("utf-8")
    key.write_text("mine")
    assert (main(command), key.read_text()) == (1, "mine")
