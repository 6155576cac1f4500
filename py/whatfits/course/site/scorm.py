"""Pack a built site as a SCORM 1.2 package: one SCO, a page that holds the site in a frame."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.lesson import Lesson
from whatfits.course.authoring.lessons import read_course
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.errors import CourseError
from whatfits.course.replaced import earlier_pattern
from whatfits.course.resources import ASSETS, asset_manifest, load_strings, site_templates
from whatfits.course.site.jobs import Jobs
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.offline import ONLINE_ONLY
from whatfits.course.site.publish import site_files
from whatfits.lab.shared.strings import Strings

LAUNCHER = "scorm.html"
MOST_STAGES = 500
"""Each takes 7 of the 4,096 characters of suspend_data (see client/scorm/suspend.ts)."""

_SIGNATURE = b"whatfits SCORM package"


def stage_key(slug: str) -> str:
    """Short, and the same after stages are added or reordered."""
    return base64.urlsafe_b64encode(hashlib.sha256(slug.encode()).digest())[:5].decode()


def _stages(lessons: Sequence[Lesson]) -> list[dict[str, object]]:
    if len(lessons) > MOST_STAGES:
        raise CourseError(f"SCORM 1.2 has room for {MOST_STAGES} stages. Split the course.")
    slugs: dict[str, str] = {}
    for each in lessons:
        if (other := slugs.setdefault(stage_key(each.slug), each.slug)) != each.slug:
            raise CourseError(f"SCORM would confuse this with {other}. Rename one.", each.folder)
    return [
        {"slug": each.slug, "key": stage_key(each.slug), "choices": each.prediction.stored_as}
        | ({"earlier": earlier_pattern(each.exercise)} if each.exercise.replaces else {})
        for each in lessons
    ]


def package_files(
    site: Mapping[str, bytes], lessons: Sequence[Lesson], t: Strings, title: str
) -> dict[str, bytes]:
    assets = asset_manifest()
    # An LMS keeps its files behind a login, and a saved copy could not report.
    files = {name: data for name, data in site.items() if not ONLINE_ONLY.fullmatch(name)}
    pages = [name for name in files if name.endswith(".html")]
    script = assets["scorm.js"]["file"]
    files[f"assets/{script}"] = (ASSETS / script).read_bytes()
    strings = {name: text for name, text in t.messages.items() if name.startswith("scorm.")}
    values = {
        "t": t,
        "title": title,
        "launcher": LAUNCHER,
        "settings": {"root": "./", "assets": assets, "strings": strings},
        "course": {"stages": _stages(lessons), "pages": pages, "start": "lessons/index.html"},
    }
    templates = site_templates()
    files[LAUNCHER] = templates.get_template("pages/scorm.html").render(values).encode()
    manifest = templates.get_template("pages/imsmanifest.xml").render(values, files=files)
    return {"imsmanifest.xml": manifest.encode(), **files}


def _is_earlier_package(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment == _SIGNATURE
    except (zipfile.BadZipFile, OSError):
        return False


def write_package(files: Mapping[str, bytes], file: Path) -> None:
    if file.suffix.lower() != ".zip":
        raise CourseError("an LMS takes a package as a zip. End the name in .zip.", file)
    if file.exists() and not _is_earlier_package(file):
        raise CourseError("this exists, and is not an earlier package. Name a new file.", file)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = _SIGNATURE
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # With no date, the same course gives the same bytes.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(packed.getvalue())


def publish_scorm(
    file: Path,
    course: Path | None = None,
    *,
    solutions: bool = True,
    model: SiteModel | None = None,
) -> None:
    manifest = read_manifest(course)
    language = manifest.languages[0]
    t = load_strings(language)
    title = manifest.title.get(language) or t("scorm.title")
    jobs = Jobs(is_parallel=True)
    site = site_files(course, solutions=solutions, host=Host.LMS, model=model, jobs=jobs)
    write_package(package_files(site, read_course(course), t, title), file)
