"""The steps of `whatfits grade`, and what it prints."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from whatfits.cli.grade_arguments import FILE_NAMES
from whatfits.course.assignment import read_assignment
from whatfits.course.authoring.manifest import Course, read_manifest
from whatfits.course.errors import CourseError
from whatfits.course.grading import gradescope
from whatfits.course.grading.gradebook import Column, column_for, gradebook
from whatfits.course.grading.homework import Homework, counted, in_figures
from whatfits.course.grading.load_homework import load_homework, with_fair_seeds
from whatfits.course.grading.matching import Matching, match
from whatfits.course.grading.outputs import STANDARD_OUTPUT, Outputs, write
from whatfits.course.grading.report import class_report, why_unmatched
from whatfits.course.grading.roster import Roster, read_roster
from whatfits.course.grading.rows import Row, read_rows
from whatfits.course.grading.spreadsheet import one_line, spreadsheet
from whatfits.course.grading.uploads import find_uploads
from whatfits.course.resources import load_strings
from whatfits.course.site.output import write_site
from whatfits.inputs.errors import excerpt

_MOST_JOBS = 4


def _say(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)


def _say_who(matching: Matching, roster: Roster) -> None:
    for student in matching.by_typing:
        _say(f"Matched only by the name or ID in the file: {student.label}")
    for student in matching.missing:
        _say(f"Missing: {student.label}")
    for student in matching.in_doubt:
        _say(f"Missing, unless an unmatched file is theirs: {student.label}")
    for student, row in matching.unreadable.items():
        _say(f"Unreadable: {student.label}. {row.problem}")
    for row, evidence in matching.unmatched.items():
        _say(f"Unmatched: {row.file}. {row.problem or why_unmatched(evidence, load_strings())}")
    for doubt in roster.doubts:
        _say(f"{roster.file} {doubt}")


def _say_what_is_not_graded(rows: Sequence[Row], course: Course, homework: Homework) -> None:
    """These are the signs that the command lacks an option, which would cost everyone marks."""
    unlabelled = [row.submission for row in rows if row.submission and not row.submission.course]
    slugs = {key.partition(".")[0] for each in unlabelled for key in each.lessons}
    if unknown := sorted(slugs - course.folders.keys()):
        stages = excerpt(", ".join(unknown))
        _say(
            f"Some files have work on stages that this course lacks: {stages}. "
            "If they were made in another course, name its folder with --course."
        )
    graded = {task.key for task in homework.due}
    if not homework.is_assigned and any(row.due and row.due != graded for row in rows):
        _say("Some files were made for an assignment. To grade just that, add --assignment LINK.")


def _say_what_has_no_mark(rows: Sequence[Row], homework: Homework) -> None:
    t, counts = load_strings(), Counter(k.key for r in rows for k in r.earlier(homework.tasks))
    for task in (each for each in homework.tasks if each.key in counts):
        names = {"earlier": task.exercise.replaces, "current": task.exercise.function_name}
        _say(f"{task.key}: {t('marking.earlier.files', n=counts[task.key], **names)}")
    if counts:
        _say(t("marking.earlier.advice"))


def result_in_words(row: Row, homework: Homework) -> str:
    if row.problem:
        return row.problem
    result = f"{row.passes(homework.due)} of {len(homework.due)}"
    if extra := row.passes(homework.tasks) - row.passes(homework.due):
        result += f", and {counted(extra, 'optional design')}"
    if earlier := ", ".join(task.key for task in row.earlier(homework.tasks)):
        result = (
            f"{counted(row.passes(homework.tasks), 'exercise')} passed, and no mark for {earlier}: "
            "made for the earlier exercise"
        )
    return f"{result} (duplicate)" if row.status == "duplicate" else result


def _rerun(rows: Sequence[Row], homework: Homework, options: argparse.Namespace) -> None:
    if not find_spec("playwright"):
        raise CourseError("grade needs Playwright: pip install playwright")
    from whatfits.course.grading.rerun import rerun

    done = count(1)

    def on_done(row: Row) -> None:
        place = f"[{next(done):>{len(str(len(rows)))}}/{len(rows)}]"
        _say(f"{place} {row.file}: {result_in_words(row, homework)}")

    _say(f"Grading. Files: {len(rows)}. Exercises: {len(homework.due)}.")
    tried = {task.key for task in homework.tasks if any(row.code(task) for row in rows)}
    homework = replace(homework, tasks=with_fair_seeds(homework.tasks, homework.seed, tried))
    jobs = options.jobs or min(os.cpu_count() or 1, _MOST_JOBS)
    rerun(rows, homework, jobs=jobs, timeout=options.timeout, on_done=on_done, say=_say)


def _check_something_is_graded(rows: Sequence[Row]) -> None:
    if all(row.problem for row in rows):
        for row in rows:
            _say(f"{row.file}: {row.problem}")
        raise CourseError(
            "no file is a submission for this course, so nobody was graded and nothing was written."
        )


def _read_class(options: argparse.Namespace, course: Course, grades: Path) -> list[Row]:
    # The roster is read after the files, so which LMS's import this run writes is not known yet.
    outputs = [Outputs(grades, options.report, lms) for lms in ("canvas", "moodle")]
    written = [path for each in outputs for path in (*each.files, each.feedback)]
    not_students = filter(None, [options.roster, options.marking, *written])
    if not (rows := read_rows(find_uploads(options.paths, not_students), course.id)):
        raise CourseError("there are no files to grade.", options.paths[0])
    return rows


def _read_roster(options: argparse.Namespace, rows: Sequence[Row], title: str) -> Roster:
    in_file_names = (row.uploader.name for row in rows if row.uploader)
    return read_roster(options.roster, [title, *in_file_names, *(row.typed_name for row in rows)])


def _write_report(
    outputs: Outputs,
    rows: Sequence[Row],
    homework: Homework,
    matching: Matching | None,
    language: str,
) -> None:
    if outputs.report and outputs.feedback:
        t = load_strings(language)
        report, pages = class_report(rows, homework, matching, outputs.feedback.name, t)
        write(outputs.report, report)
        write_site(pages, outputs.feedback)
        feedback = f"{counted(len(pages), 'page')} of feedback in {outputs.feedback}"
        _say(f"Wrote {outputs.report}, and {feedback}")


def _write_import(
    file: Path, roster: Roster, column: Column, matching: Matching, homework: Homework
) -> None:
    points = {student: row.points(homework) for student, row in matching.counted.items()}
    shares = {s: each / homework.points for s, each in points.items() if each is not None}
    write(file, gradebook(roster, column, shares))
    _say_who(matching, roster)
    for student in (each for each in points if each not in shares):
        _say(f"No mark, since their file was made for an earlier exercise: {student.label}")
    marks = f"marks for {counted(len(shares), 'student')}, each out of {in_figures(column.out_of)}"
    heading = f"“{column.heading}”"
    if column.heading not in (*roster.headings.values(), "Grade"):
        heading += ", which is not a column of the roster"
    _say(f"Wrote {file}, to import as a {roster.kind}: {marks}, under {heading}")


def grade(options: argparse.Namespace) -> int:
    is_json = options.out and options.out.suffix.lower() == ".json"
    kind = options.format or ("gradescope" if is_json else "csv")
    grades = options.out or Path(FILE_NAMES[kind])
    assignment = None if options.assignment is None else read_assignment(options.assignment)
    course = read_manifest(options.course)
    rows = _read_class(options, course, grades)
    title = options.column or (assignment and assignment.title) or "whatfits"
    roster = _read_roster(options, rows, title) if options.roster else None
    outputs = Outputs(grades, options.report, roster.lms if roster else "")
    outputs.check([*filter(None, [options.roster, options.marking])], options.force)

    language = options.language or course.languages[0]
    stages = None if options.stages is None else [*map(str.strip, options.stages.split(","))]
    homework = load_homework(course, language, stages, assignment, options.marking, options.seed)
    if kind == "gradescope":
        rows = [gradescope.row_to_report(rows)]
    # Gradescope shows a student nothing but its results.json, so that must hold the reason.
    if kind == "csv" or options.report:
        _check_something_is_graded(rows)
    matching = match(rows, roster) if roster else None
    if roster and matching and not matching.counted:
        _say_who(matching, roster)
        raise CourseError("no file belongs to anyone here, so nothing was written.", roster.file)
    column = column_for(roster, title, homework.points) if roster else None

    _rerun(rows, homework, options)
    if kind == "csv":
        data = spreadsheet(rows, homework)
    else:
        gives_points = bool(assignment or options.marking)
        data = gradescope.results(rows[0], homework, gives_points=gives_points)
    if outputs.grades == STANDARD_OUTPUT:
        sys.stdout.buffer.write(data)
    else:
        write(outputs.grades, data)
    _write_report(outputs, rows, homework, matching, language)
    if roster and column and matching and outputs.gradebook:
        _write_import(outputs.gradebook, roster, column, matching, homework)
    if kind == "csv":  # Gradescope may show this output to the student.
        _say_what_is_not_graded(rows, course, homework)
        _say_what_has_no_mark(rows, homework)
        _say(f"To grade on the same unseen cases again, add --seed {homework.seed}")
    tally = ", ".join(f"{n} {status}" for status, n in Counter(r.status for r in rows).items())
    _say(tally if outputs.grades == STANDARD_OUTPUT else f"Wrote {outputs.grades}: {tally}")
    return 0
