"""Build the static site."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.manifest import Course, read_manifest
from whatfits.course.replaced import replaced_in
from whatfits.course.resources import ASSETS, asset_manifest
from whatfits.course.site import library_zip
from whatfits.course.site.ahead import drawn_ahead
from whatfits.course.site.course_pages import course_pages
from whatfits.course.site.jobs import Jobs, fingerprint, paths_in, times_of
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.offline import as_release
from whatfits.course.site.output import check_folder, write_site
from whatfits.course.site.pages import Edition, Listed, Made
from whatfits.course.site.stage_pages import LessonSource, lesson_from, outline_of, stage_pages

Reader = Callable[[str], bytes | None]
"""Gives a file by its name."""
_NOT_IN_A_SITE = (
    "preview.js",
    "scorm.js",
    "grader.js",
    "python.memory.grading",
    "paper.css",
    "fonts.css",
)


def _fixed_files() -> dict[str, bytes]:
    assets = {name: each["file"] for name, each in asset_manifest().items()}
    # Other sites and the browser hold on to these two addresses, so they have no hash.
    files = {name: (ASSETS / assets.pop(name)).read_bytes() for name in ("embed.js", "offline.js")}
    shipped = (file for name, file in assets.items() if name not in _NOT_IN_A_SITE)
    files |= {f"assets/{file}": (ASSETS / file).read_bytes() for file in shipped}
    return files | {library_zip.NAME: library_zip.library_zip()}


def _pages(
    course: Course, language: str, host: Host, model: SiteModel | None, jobs: Jobs
) -> Iterator[tuple[str, Made]]:
    """Every page lists the other stages, so all the lessons are read before any page is made."""
    sources, times = {}, {}
    for slug, folder in course.folders.items():
        name = f"{language}.{slug}"
        times[name] = times_of(paths_in(folder))
        sources[name] = LessonSource(slug, folder, language, host, fingerprint([folder]))

    def is_unedited(job: str) -> bool:
        """A lesson that is saved during the build may no longer be the one of its fingerprint."""
        name = job.removesuffix(".outline")
        return name not in sources or times_of(paths_in(sources[name].folder)) == times[name]

    outlines = {f"{name}.outline": partial(outline_of, each) for name, each in sources.items()}
    stages = [*jobs.run(outlines, is_unedited).values()]
    listed = [Listed(each.slug, each.title, each.is_core) for each, _ in stages]
    offers, replaced = model.offers if model else {}, replaced_in(each for each, _ in stages)
    edition = Edition(course, language, host, offers, asset_manifest(), listed, replaced)
    pages = {name: partial(stage_pages, edition, each) for name, each in sources.items()}
    common = {language: partial(course_pages, edition, stages)}
    yield from jobs.run(common | pages, is_unedited).items()


def site_files(
    course: Path | None = None,
    *,
    solutions: bool = True,
    host: Host = Host.WEB,
    model: SiteModel | None = None,
    put_off: dict[str, Callable[[], bytes]] | None = None,
    jobs: Jobs | None = None,
) -> dict[str, bytes]:
    """A server gives `put_off`, and gets there the files that take most of a build's time."""
    manifest = read_manifest(course)
    manifest = replace(manifest, solutions=solutions and manifest.solutions)
    files, drawings, file_names = _fixed_files(), {}, {}
    lesson_from.cache_clear()
    with closing(jobs or Jobs()) as jobs:
        for language in manifest.languages:
            for owner, made in _pages(manifest, language, host, model, jobs):
                files |= made.files
                for file_name, config in made.to_draw.items():
                    name = f"{owner}.{config.id}"
                    drawings[name] = partial(drawn_ahead, config, language)
                    file_names[name] = file_name
        if put_off is None:
            files |= {file_names[name]: data for name, data in jobs.run(drawings).items()}
        else:
            put_off |= {file_names[name]: cache(draw) for name, draw in drawings.items()}
    # The model is no part of the offline copy. The page keeps it, and only when asked to.
    return as_release(files) | (model.files if model else {})


def site_reader(
    course: Path | None = None, model: SiteModel | None = None, jobs: Jobs | None = None
) -> Reader:
    put_off: dict[str, Callable[[], bytes]] = {}
    files = site_files(course, model=model, put_off=put_off, jobs=jobs)
    return lambda name: put_off[name]() if name in put_off else files.get(name)


def publish(
    folder: Path,
    course: Path | None = None,
    *,
    solutions: bool = True,
    model: SiteModel | None = None,
    jobs: Jobs | None = None,
) -> None:
    check_folder(folder.resolve())  # Before the work, not after it.
    write_site(site_files(course, solutions=solutions, model=model, jobs=jobs), folder)
