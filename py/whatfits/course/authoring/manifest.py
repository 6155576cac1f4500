"""A course folder: its own lessons, and the course.toml that picks, orders and names them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whatfits.course.authoring.course_file import CourseFile
from whatfits.course.errors import CourseError, warn
from whatfits.course.resources import LANGUAGES, SITE
from whatfits.inputs.fields import Each, Flag, Many, Name, Table, Whole, check_names

VERSION = 2
BUILT_IN = "built-in"
"""The ID of the course that comes with whatfits."""
RESERVED_SLUG = "playground"
"""/embed/playground/ lies among the stages' embeds."""


class _Title:
    """One for all languages, or a table with one for each."""

    def read(self, value: object) -> dict[str, str]:
        if not isinstance(value, dict):
            return dict.fromkeys(LANGUAGES, Name().read(value))
        check_names(value, LANGUAGES)
        return Each(Name()).read(value)


_MANIFEST = Table(
    {
        "format": Whole(1, VERSION),
        "id": Name(),
        "title": _Title(),
        "languages": Many(Name(), len(LANGUAGES)),
        "stages": Many(Name(), 200),
        "solutions": Flag(),
    },
    ("format",),
)


@dataclass(frozen=True)
class Course:
    folders: dict[str, Path]
    """Its lessons in order, by slug."""
    languages: list[str]
    """The first is at the site's root, and each other one in a folder of its name."""
    title: dict[str, str]
    solutions: bool
    id: str
    """Links and submissions carry it, so that `grade` can refuse those of another course."""


def _numbered_folders(root: Path) -> dict[str, Path]:
    numbered = []
    for folder in sorted(filter(Path.is_dir, root.glob("[!._]*"))):
        if not (match := re.fullmatch(r"(\d+)-([a-z0-9-]+)", folder.name)):
            raise CourseError("name a lesson's folder like 01-window, in lower case.", folder)
        if match[2] == RESERVED_SLUG:
            raise CourseError("the playground has this address. Rename the folder.", folder)
        numbered.append((int(match[1]), match[2], folder))
    folders: dict[str, Path] = {}
    for _, slug, folder in sorted(numbered):
        if folders.setdefault(slug, folder) != folder:
            raise CourseError(f"{folders[slug].name} has the same address. Rename one.", folder)
    return folders


def _check_list(source: CourseFile, key: str, names: list[str], known: list[str]) -> None:
    with source.checking(key):
        check_names(names, known)
    if not names:
        raise source.error(f"`{key}` is empty. List at least one, or leave the line out.", key)
    for name in names:
        if names.count(name) > 1:
            raise source.error(f"“{name}” is listed twice. Remove one.", key, name)


def _read(file: Path, slugs: list[str]) -> dict[str, Any]:
    source = CourseFile.read(file)
    data = source.versioned_toml("course", VERSION)
    with source.checking():
        manifest = _MANIFEST.read(data)
    for key, known in (("stages", slugs), ("languages", list(LANGUAGES))):
        if key in manifest:
            _check_list(source, key, manifest[key], known)
    return manifest


def read_manifest(course: Path | None = None) -> Course:
    """With no `course`, the built-in one. A course without a course.toml is its own lessons."""
    root = course or SITE
    own = _numbered_folders(root / "lessons")
    # A lesson of the course's own takes the place of a built-in one with the same slug.
    available = _numbered_folders(SITE / "lessons") | own
    file = root / "course.toml"
    manifest = _read(file, list(available)) if file.exists() else {}
    for misnamed in () if file.exists() else sorted(root.glob("[cC]ourse.[tT]*")):
        warn(CourseError("this is not read. Rename it to course.toml.", misnamed))
    for slug in sorted(own.keys() - manifest.get("stages", own)):
        problem = f"“{slug}” is not in `stages`, so {own[slug].name} is left out of the course."
        warn(CourseFile.read(file).error(problem, "stages"))
    folders = {slug: available[slug] for slug in manifest.get("stages", own)}
    if not folders:
        problem = "there are no lessons here. `whatfits new DIR` makes a course to start from."
        raise CourseError(problem, root / "lessons")

    deciding = [folder for slug, folder in folders.items() if slug in own] or folders.values()
    written = [name for name in LANGUAGES if any((f / f"{name}.md").exists() for f in deciding)]
    languages = manifest.get("languages") or written or ["en"]
    title = manifest.get("title", {})
    course_id = manifest.get("id") or title.get("en") or [*title.values(), *own, *folders][0]
    if root.resolve() == SITE.resolve():
        course_id = BUILT_IN
    return Course(folders, languages, title, manifest.get("solutions", True), course_id.strip())
