"""Make a new course, with one lesson that already works."""

import secrets
import shutil
from pathlib import Path

from whatfits.course.errors import CourseError
from whatfits.course.resources import SITE


def new_course(folder: Path) -> None:
    template = SITE / "new-course"
    # A fresh clone of an empty repository is as good as an empty folder.
    if folder.is_file() or any(each.name != ".git" for each in folder.glob("*")):
        raise CourseError("this is not empty. Name a new folder.", folder)
    for file in sorted(template.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            target = folder / file.relative_to(template)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    manifest = folder / "course.toml"
    text = manifest.read_text(encoding="utf-8").replace("NEW-ID", f"course-{secrets.token_hex(3)}")
    manifest.write_text(text, encoding="utf-8")
