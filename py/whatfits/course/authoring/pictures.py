"""The pictures that a lesson's text shows, which go into the build with it."""

import hashlib
from pathlib import Path
from urllib.parse import unquote, urlsplit

from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.errors import warn

ROOT_BLANK = "site-root-to-be-named/"
"""The same text goes into pages at several depths. Each puts its own way to the root here."""


class Pictures(dict[str, Path]):
    """Each file, by its name in the site."""

    def address_of(self, target: str, page: CourseFile) -> str:
        parts, folder = urlsplit(target), page.path.parent.resolve()
        if parts.scheme == "data":
            return target
        file = (folder / unquote(parts.path)).resolve()
        if parts.netloc or not (file.is_relative_to(folder) and file.is_file()):
            problem = (
                f"the picture {target} is not in the lesson's folder, so it is not in the build."
            )
            warn(page.error(problem, target))
            return target
        name = f"assets/picture-{hashlib.sha256(file.read_bytes()).hexdigest()[:10]}{file.suffix}"
        self[name] = file
        return ROOT_BLANK + name
