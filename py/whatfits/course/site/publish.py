"""Build the static site."""

from dataclasses import replace
from pathlib import Path

from whatfits.course.authoring.addresses import Host
from whatfits.course.authoring.manifest import read_manifest
from whatfits.course.resources import ASSETS, asset_manifest
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.offline import as_release
from whatfits.course.site.output import check_folder, write_site
from whatfits.course.site.pages import Pages


def site_files(
    course: Path | None = None,
    *,
    solutions: bool = True,
    host: Host = Host.WEB,
    model: SiteModel | None = None,
) -> dict[str, bytes]:
    manifest = read_manifest(course)
    manifest = replace(manifest, solutions=solutions and manifest.solutions)
    assets = {name: each["file"] for name, each in asset_manifest().items()}
    # Other sites and the browser hold on to these two addresses, so they have no hash.
    files = {name: (ASSETS / assets.pop(name)).read_bytes() for name in ("embed.js", "offline.js")}
    del assets["preview.js"], assets["grader.js"], assets["scorm.js"]
    files |= {f"assets/{file}": (ASSETS / file).read_bytes() for file in assets.values()}
    for language in manifest.languages:
        files |= Pages(manifest, language, host, model).files
    # The model is no part of the offline copy. The page keeps it, and only when asked to.
    return as_release(files) | (model.files if model else {})


def publish(
    folder: Path,
    course: Path | None = None,
    *,
    solutions: bool = True,
    model: SiteModel | None = None,
) -> None:
    check_folder(folder.resolve())  # Before the work, not after it.
    write_site(site_files(course, solutions=solutions, model=model), folder)
