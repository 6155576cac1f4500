"""A lesson's en.md or zh.md: its head, its body, and the filling in of their numbers."""

import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from whatfits.course.authoring import lesson_format
from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.authoring.plan import Plan
from whatfits.course.authoring.prose import Prose
from whatfits.course.recording.quotes import Quotes
from whatfits.course.resources import load_strings


class Wording:
    def __init__(self, plan: Plan, language: str, host: Host) -> None:
        self.plan, self.quotes = plan, Quotes(plan)
        self.page = CourseFile.read(plan.folder / f"{language}.md")
        parts = re.split(r"^\+\+\+[ \t]*$", self.page.text, maxsplit=2, flags=re.MULTILINE)
        if len(parts) != 3 or parts[0].strip():
            raise self.page.error("start the file with its TOML head, between two lines of +++.")
        with self.page.checking():
            self.head = lesson_format.WORDS.read(self.page.toml(parts[1], parts[0].count("\n") + 1))
        self.body = parts[2]
        names = self.head.get("names", {})
        self.prose = Prose(plan, self.quotes, load_strings(language), host, names)

    def text(self, markdown: str, *, inline: bool = False) -> Markup:
        return self.prose.render(markdown, self.page, inline=inline)

    def texts(self, table: Mapping[str, str], *, inline: bool = False) -> dict[str, Markup]:
        return {name: self.text(each, inline=inline) for name, each in table.items()}

    def table_for(self, name: str, planned: object, what: str) -> Any:
        """The words of something optional. A lesson must have both or neither."""
        if planned and name not in self.head:
            raise self.page.error(f"the lesson has {what}. Add a [{name}] table of its words.")
        if name in self.head and not planned:
            raise self.page.error(f"this table needs {what}. Add that, or remove it.", f"[{name}]")
        return self.head.get(name)
