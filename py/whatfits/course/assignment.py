"""An assignment's link. client/assignment/link.ts makes and reads the same in the page.

It has no character that a shell acts on, and its title comes last, so a link that was cut short
on its way either loses nothing that counts, or is refused.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from whatfits.course.authoring.manifest import BUILT_IN
from whatfits.course.errors import CourseError
from whatfits.inputs.errors import excerpt

VERSION = 2
PREFIX = f"#assignment={VERSION}/"
_START = re.compile(r"(?:^|#)assignment=(\d{1,9})/(.*)", re.ASCII)
_PARTS = re.compile(r"([^/]*)/([^/]+)/(\d{4}-\d\d-\d\d)?/(.*)", re.ASCII)


class Assignment(NamedTuple):
    keys: Sequence[str]
    """Of the exercises that are due: a stage's slug, or that and `.design`."""
    due: str = ""
    title: str = ""
    course: str = ""
    """The course's ID. A link of version 1 has none, and is taken for any course."""

    @property
    def fragment(self) -> str:
        course, title = quote(self.course, safe=""), quote(self.title, safe="")
        return f"{PREFIX}{course}/{','.join(self.keys)}/{self.due}/{title}"


def read_assignment(link: str) -> Assignment:
    start = _START.search(link.strip())
    version, rest = (int(start[1]), start[2]) if start else (VERSION, "")
    if version > VERSION:
        raise CourseError("--assignment: this link needs a newer whatfits. Upgrade it.")
    if not (parts := _PARTS.fullmatch(f"/{rest}" if version == 1 else rest)):
        example = Assignment(["window"], title="Homework", course=BUILT_IN).fragment
        raise CourseError(
            "--assignment: this is not a whole assignment link. Copy it again, from the site's "
            f"/assignment/ page. It ends like {example}"
        )
    course, keys, due, title = map(unquote, parts.groups(""))
    return Assignment(keys.split(","), due, title, course)


def other_course(its: str, ours: str) -> str:
    """The end of a sentence that refuses a link or a submission, and what to do about it."""
    if its == BUILT_IN:
        return f"the built-in course, not “{ours}”. Grade it without --course."
    if ours == BUILT_IN:
        return f"the course “{excerpt(its, 200)}”. Name that course's folder with --course."
    return (
        f"the course “{excerpt(its, 200)}”, not “{ours}”. Name the right folder with --course. "
        "If you only renamed your course, give it the old name as `id` in course.toml."
    )
