"""An assignment's link. client/assignment/link.ts makes and reads the same in the page.

It has no character that a shell acts on, and its title comes last, so a link that was cut short
on its way either loses nothing that counts, or is refused.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from whatfits.course.errors import CourseError

VERSION = 1
PREFIX = f"#assignment={VERSION}/"
_LINK = re.compile(r"(?:^|#)assignment=(\d{1,9})/([^/]+)/(\d{4}-\d\d-\d\d)?/(.*)", re.ASCII)


class Assignment(NamedTuple):
    keys: Sequence[str]
    """Of the exercises that are due: a stage's slug, or that and `.design`."""
    due: str = ""
    title: str = ""

    @property
    def fragment(self) -> str:
        return f"{PREFIX}{','.join(self.keys)}/{self.due}/{quote(self.title, safe='')}"


def read_assignment(link: str) -> Assignment:
    if not (found := _LINK.search(link.strip())):
        raise CourseError(
            "--assignment: this is not a whole assignment link. Copy it again, from the site's "
            f"/assignment/ page. It ends like {Assignment(['window'], title='Homework').fragment}"
        )
    if int(found[1]) != VERSION:
        raise CourseError("--assignment: this link needs a newer whatfits. Upgrade it.")
    return Assignment(unquote(found[2]).split(","), found[3] or "", unquote(found[4]))
