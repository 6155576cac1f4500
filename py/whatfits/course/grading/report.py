"""The class report, and a page of feedback for each student. Each is one file, with no script."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from statistics import median
from typing import NamedTuple

from markupsafe import Markup

from whatfits.course.grading.feedback import feedback_on, words_for_idea, words_for_property
from whatfits.course.grading.homework import PASSED, WHOLE, Homework, Task, in_figures
from whatfits.course.grading.matching import Evidence, Matching
from whatfits.course.grading.names import in_any_order, split_words
from whatfits.course.grading.rows import Row
from whatfits.course.grading.spreadsheet import one_line
from whatfits.course.site.paper import paper
from whatfits.lab.shared.strings import Strings

BANDS = 10
MOST_TO_GO_OVER = 3
MOST_NAMED = 6
_RESERVED_BY_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


class Headcount(NamedTuple):
    name: str
    text: Markup
    students: int
    is_right: bool = False
    still: int = 0
    """For a mistake, how many of those students still make it in the code that they handed in."""


class TaskTally(NamedTuple):
    task: Task
    begun: int
    attempted: int
    passed: int
    earlier: int
    """How many files were made for the exercise that this one replaces."""
    stopped: int
    """How many did nothing after this exercise, and did not pass the last one."""
    predictions: list[Headcount]
    mistakes: list[Headcount]
    lacking: list[Headcount]


class Trouble(NamedTuple):
    """A question that some predicted wrongly, or a mistake that some made."""

    task: Task
    kind: str
    students: int
    out_of: int
    text: Markup
    """The commonest wrong choice and any that tie with it, or the mistake's feedback."""


def _predictions(task: Task, rows: Sequence[Row]) -> list[Headcount]:
    prediction = task.lesson.prediction
    chosen = Counter(row.work(task.key).get("answer") for row in rows)
    choices = () if task.is_design else prediction.choices.items()
    return [
        Headcount(name, text, chosen[name], name == prediction.answer) for name, text in choices
    ]


def _mistakes(task: Task, rows: Sequence[Row], t: Strings) -> list[Headcount]:
    """What the code gets now, and what each file says that Check gave along the way."""
    now = [
        row.verdicts[task.key].feedback_code if task.key in row.verdicts else PASSED for row in rows
    ]
    earlier = [() if r.is_earlier(task) else r.work(task.key).get("mistakes") or () for r in rows]
    ever = Counter(
        i for last, some in zip(now, earlier, strict=True) for i in sorted({last, *some})
    )
    named = ((idea, words_for_idea(task, idea, t), n) for idea, n in ever.most_common())
    return [
        Headcount(i, text, n, still=now.count(i)) for i, text, n in named if text and i != PASSED
    ]


def _has_begun(row: Row, task: Task) -> bool:
    work = row.work(task.key)
    has_code = row.code(task) or row.is_earlier(task)
    return bool(has_code or any(map(work.get, ("answer", "challenge", "exercise", "why"))))


class Tallies:
    def __init__(self, rows: Sequence[Row], homework: Homework, t: Strings) -> None:
        """`rows` has one for each student."""
        self._students = len(rows)
        marks = {row: row.points(homework) for row in rows}
        points = [mark for row in rows if (mark := marks[row]) is not None]
        self.median = median(points) if points else None
        # An optional design that nobody tried would only be an empty row.
        tasks = [k for k in homework.tasks if k.points or any(_has_begun(r, k) for r in rows)]
        due = [task for task in tasks if task.points]
        self.finished = sum(all(r.outcome(task.key) == "passed" for task in due) for r in rows)
        last = Counter(
            next((task.key for task in reversed(due) if _has_begun(row, task)), "")
            for row in rows
            if row.outcome(due[-1].key) != "passed" and not row.is_earlier(due[-1])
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
            earlier=sum(row.is_earlier(task) for row in rows),
            stopped=stopped,
            predictions=_predictions(task, rows),
            mistakes=_mistakes(task, rows, t),
            lacking=[
                Headcount(n, words_for_property(task, n, t), lacking[n])
                for n in task.properties
                if n != WHOLE
            ],
        )

    @property
    def troubles(self) -> list[Trouble]:
        """The commonest wrong predictions, and mistakes that a lesson names."""
        found = []
        for each in self.tasks:
            if wrong := [bar for bar in each.predictions if not bar.is_right]:
                predicted = sum(bar.students for bar in each.predictions)
                students = sum(bar.students for bar in wrong)
                most = max(bar.students for bar in wrong)
                commonest = Markup(" / ").join(bar.text for bar in wrong if bar.students == most)
                found.append(Trouble(each.task, "predicted", students, predicted, commonest))
            found += [
                Trouble(each.task, "mistaken", bar.students, self._students, bar.text)
                for bar in each.mistakes
                if bar.name in each.task.exercise.feedback
            ]
        found.sort(key=lambda each: -each.students)
        return [each for each in found[:MOST_TO_GO_OVER] if each.students]


class Person(NamedTuple):
    name: str
    page: str
    row: Row
    is_unmatched: bool


def _students_by_typing(rows: Sequence[Row]) -> list[tuple[str, Row]]:
    """One file for each student. A second copy of a file that names nobody is no other student."""
    own = [
        row
        for row in rows
        if row.submission
        and not row.replaced_by
        and (row.typed_name or row.uploader or not row.copy_of)
    ]
    counts = Counter(in_any_order(row.typed_name) for row in own)

    def label(row: Row) -> str:
        other_name = row.typed_id or row.file.name
        if row.typed_name and counts[in_any_order(row.typed_name)] > 1:
            return f"{row.typed_name} ({other_name})"
        return row.typed_name or other_name

    return [(label(row), row) for row in own]


def _page_name(name: str, taken: set[str]) -> str:
    """A name that any system can give a file, and that no other page has in any case."""
    stem = "-".join(split_words(unicodedata.normalize("NFC", name)))[:55] or "student"
    if _RESERVED_BY_WINDOWS.fullmatch(stem):
        stem = f"{stem}-feedback"
    page, numbers = stem, count(2)
    while page.casefold() in taken:
        page = f"{stem}-{next(numbers)}"
    taken.add(page.casefold())
    return f"{page}.html"


def _people(rows: Sequence[Row], matching: Matching | None) -> list[Person]:
    people, taken = [], set[str]()
    if matching:
        for student, row in matching.counted.items():
            people.append(
                Person(one_line(student.label), _page_name(student.label, taken), row, False)
            )
        no_students = ("taken", "test_student")
        rows = [row for row, why in matching.unmatched.items() if why.reason not in no_students]
    for name, row in _students_by_typing(rows):
        # The page of an unmatched file must not be sent to whoever it names.
        page = _page_name(f"unmatched {name}" if matching else name, taken)
        people.append(Person(one_line(name), page, row, bool(matching)))
    return sorted(people, key=lambda person: (person.is_unmatched, person.name.casefold()))


def why_unmatched(evidence: Evidence, t: Strings) -> str:
    labels = sorted(student.label for student in evidence.students)
    named = [*labels[:MOST_NAMED], "…"] if len(labels) > MOST_NAMED else labels
    return t(f"marking.unmatched.{evidence.reason}", students=" · ".join(named))


def class_report(
    rows: Sequence[Row], homework: Homework, matching: Matching | None, folder: str, t: Strings
) -> tuple[bytes, Mapping[str, bytes]]:
    """The report, and the pages that it expects in `folder` beside it."""
    people, unmatched = _people(rows, matching), matching.unmatched if matching else {}
    render = partial(paper, t=t, homework=homework, figures=in_figures)
    report = render(
        "class_report",
        tallies=Tallies([person.row for person in people], homework, t),
        people=people,
        writers_on=lambda task: [
            p for p in people if p.row.why(task) and not p.row.is_earlier(task)
        ],
        unmarked=[person for person in people if person.row.points(homework) is None],
        matching=matching,
        unmatched={row: why for row, why in unmatched.items() if not row.problem},
        unreadable=[row for row in rows if row.problem],
        why_unmatched=partial(why_unmatched, t=t),
        folder=folder,
    )
    feedback = partial(feedback_on, t=t)
    return report, {
        person.page: render("feedback", row=person.row, name=person.name, feedback_on=feedback)
        for person in people
    }
