"""A page that stands alone, to be mailed or printed. It is no part of a site."""

from pathlib import Path

from markupsafe import Markup

from whatfits.course.authoring.lessons import read_course
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.authoring.prose import highlighted
from whatfits.course.errors import CourseError
from whatfits.course.resources import ASSETS, asset_manifest, load_strings, site_templates

_KEY_MARK = b"data-answer-key"


def _style_sheet(name: str) -> Markup:
    return Markup((ASSETS / asset_manifest()[name]["file"]).read_text(encoding="utf-8"))


def paper(template: str, **values: object) -> bytes:
    page = site_templates().get_template(f"pages/paper/{template}.html")
    html = page.render(values, style_sheet=_style_sheet, highlighted=highlighted)
    return html.encode(errors="replace")


def write_answer_keys(file: Path, course: Path | None) -> list[Path]:
    """One for each language. It replaces only an earlier key."""
    languages = read_manifest(course).languages
    files = [file, *(file.with_suffix(f".{each}{file.suffix}") for each in languages[1:])]
    for each in files:
        if each.exists() and not (each.is_file() and _KEY_MARK in each.read_bytes()):
            raise CourseError("this exists, and is not an earlier answer key. Name another.", each)
    file.parent.mkdir(parents=True, exist_ok=True)
    for each, language in zip(files, languages, strict=True):
        lessons = read_course(course, language)
        each.write_bytes(paper("answer_key", t=load_strings(language), lessons=lessons))
    return files
