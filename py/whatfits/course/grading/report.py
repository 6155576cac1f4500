"""The class report, and a page of feedback for each student. Each is one file, with no script."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

from markupsafe import Markup

from whatfits.course.grading.feedback import feedback_on, words_for_idea, words_for_property
from whatfits.course.grading.homework import PASSED, WHOLE, Homework, Task, in_figures
from whatfits.course.grading.matching import Matching
from whatfits.course.grading.rows import Row
from whatfits.course.grading.spreadsheet import one_line
from whatfits.course.site.paper import paper
from whatfits.lab.shared.strings import Strings

BANDS = 10
MOST_TO_GO_OVER = 3


class Headcount(NamedTuple):
    name: str
    text: Markup
    students: int
    is_right: bool = False
    still: int = 0
    """Of a mistake: in how many of those students' code it still is."""


class TaskTally(NamedTuple):
    task: Task
    begun: int
    attempted: int
    passed: int
    stopped: int
    """Those whose last work, of any kind, is here."""
    predictions: list[Headcount]
    mistakes: list[Headcount]
    lacking: list[Headcount]
    answers: list[tuple[Row, str]]


class Trouble(NamedTuple):
    task: Task
    kind: str
    bar: Headcount


def _predictions(task: Task, rows: Sequence[Row]) -> list[Headcount]:
    prediction, chosen = (
        task.lesson.prediction,
        Counter(r.work(task.key).get("answer") for r in rows),
    )
    choices = () if task.is_design else prediction.choices.items()
    return [
        Headcount(name, text, chosen[name], name == prediction.answer) for name, text in choices
    ]


def _mistakes(task: Task, rows: Sequence[Row], t: Strings) -> list[Headcount]:
    """What the code gets now, and what each file says that Check gave along the way."""
    now = [
        row.verdicts[task.key].feedback_code if task.key in row.verdicts else PASSED for row in rows
    ]
    earlier = [row.work(task.key).get("mistakes") or () for row in rows]
    ever = Counter(
        i for last, some in zip(now, earlier, strict=True) for i in sorted({last, *some})
    )
    named = ((idea, words_for_idea(task, idea, t), n) for idea, n in ever.most_common())
    return [
        Headcount(i, text, n, still=now.count(i)) for i, text, n in named if text and i != PASSED
    ]


def _has_begun(row: Row, task: Task) -> bool:
    work = row.work(task.key)
    return bool(row.code(task) or any(map(work.get, ("answer", "challenge", "exercise", "why"))))


class Tallies:
    def __init__(self, rows: Sequence[Row], homework: Homework, t: Strings) -> None:
        """`rows` has one for each student."""
        points = [row.points(homework) for row in rows]
        self.median = median(points)
        # An optional design that nobody tried would only be an empty row.
        tasks = [k for k in homework.tasks if k.points or any(_has_begun(r, k) for r in rows)]
        due = [task for task in tasks if task.points]
        self.finished = sum(all(r.outcome(task.key) == "passed" for task in due) for r in rows)
        last = Counter(
            next((task.key for task in reversed(due) if _has_begun(row, task)), "")
            for row in rows
            if row.outcome(due[-1].key) != "passed"
        )
        self.never_began = last[""]
        bands = Counter(
            min(BANDS - 1, int(round(BANDS * each / (homework.points or 1), 6))) for each in points
        )
        self.bands = [bands[n] for n in range(BANDS)]
        self.tasks = [self._tally(task, rows, last[task.key], t) for task in tasks]

    def _tally(self, task: Task, rows: Sequence[Row], stopped: int, t: Strings) -> TaskTally:
        verdicts = [row.verdicts[task.key] for row in rows if task.key in row.verdicts]
        lacking = Counter(n for each in verdicts for n, has in task.held(each).items() if not has)
        return TaskTally(
            task,
            begun=sum(_has_begun(row, task) for row in rows),
            attempted=len(verdicts),
            passed=sum(each.feedback_code == PASSED for each in verdicts),
            stopped=stopped,
            predictions=_predictions(task, rows),
            mistakes=_mistakes(task, rows, t),
            lacking=[
                Headcount(n, words_for_property(task, n, t), lacking[n])
                for n in task.properties
                if n != WHOLE
            ],
            answers=[(row, row.why(task)) for row in rows if row.why(task)],
        )

    @property
    def troubles(self) -> list[Trouble]:
        """The commonest wrong predictions, and mistakes that a lesson names."""
        found = []
        for each in self.tasks:
            own = each.task.exercise.feedback
            found += [
                Trouble(each.task, "predicted", b) for b in each.predictions if not b.is_right
            ]
            found += [Trouble(each.task, "mistaken", b) for b in each.mistakes if b.name in own]
        found.sort(key=lambda each: -each.bar.students)
        return [each for each in found[:MOST_TO_GO_OVER] if each.bar.students]


class Person(NamedTuple):
    name: str
    page: str


def _people(rows: Sequence[Row], matching: Matching | None) -> dict[Row, Person]:
    """One file for each student. A copy that the LMS says is another's upload counts for them."""
    listed = {row: each.name for each, row in matching.counted.items()} if matching else {}
    uploaders = {row.file: row.uploader and row.uploader.id for row in rows}
    people, pages = {}, set[str]()
    for row in rows:
        if not (typed := row.submission):
            continue
        is_own = not row.duplicate_of or uploaders[row.duplicate_of] != uploaders[row.file]
        if row in listed or (is_own and (not matching or row in matching.unmatched)):
            name = one_line(listed.get(row) or typed.name or typed.student_id or row.file.name)
            page = stem = "-".join(re.findall(r"\w+", name[:50])) or "student"
            while page.casefold() in pages:
                page = f"{stem}-{len(pages) + 1}" if page == stem else f"{page}-"
            pages.add(page.casefold())
            people[row] = Person(name, f"{page}.html")
    return dict(sorted(people.items(), key=lambda pair: pair[1].name.casefold()))


def class_report(
    rows: Sequence[Row], homework: Homework, matching: Matching | None, folder: str, t: Strings
) -> tuple[bytes, Mapping[str, bytes]]:
    """The report, and the pages that it expects in `folder` beside it."""
    people = _people(rows, matching)
    render = partial(paper, t=t, homework=homework, figures=in_figures)
    report = render(
        "class_report",
        tallies=Tallies([*people], homework, t),
        people=people,
        matching=matching,
        unreadable=[row for row in rows if row.problem],
        folder=folder,
    )
    feedback = partial(feedback_on, t=t)
    return report, {
        person.page: render("feedback", row=row, name=person.name, feedback_on=feedback)
        for row, person in people.items()
    }
