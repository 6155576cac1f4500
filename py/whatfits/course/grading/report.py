"""The class report, and a page of feedback for each student. Each is one file, with no script."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from whatfits.course.grading.feedback import feedback_on
from whatfits.course.grading.homework import Homework, in_figures
from whatfits.course.grading.matching import Matching
from whatfits.course.grading.rows import Row
from whatfits.course.grading.spreadsheet import one_line
from whatfits.course.grading.tallies import Tallies
from whatfits.course.site.paper import paper
from whatfits.lab.shared.strings import Strings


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
