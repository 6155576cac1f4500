"""A prepared model, as the files of a site."""

import math
from dataclasses import dataclass
from typing import Any

from whatfits.course.resources import asset_manifest
from whatfits.model.errors import ModelError
from whatfits.model.prepared import LICENCE, LISTING, PreparedModel

FOLDERS = {"model": "model/", "searcher": "model/searcher/"}
LARGEST_FILE = 50_000_000
"""GitHub warns above this."""


@dataclass(frozen=True)
class SiteModel:
    offers: dict[str, dict[str, Any]]
    """What a page says before anything is downloaded, for "model" and perhaps "searcher"."""
    files: dict[str, bytes]

    @classmethod
    def of(cls, model: PreparedModel, searcher: PreparedModel | None = None) -> "SiteModel":
        site = cls({}, {})
        for slot, each in (("model", model), ("searcher", searcher)):
            if each:
                files = _files_of(each)
                size = sum(map(len, files.values())) + asset_manifest()["onnxruntime.wasm"]["bytes"]
                site.offers[slot] = {"name": each.name, "megabytes": math.ceil(size / 1e6)}
                site.files.update({FOLDERS[slot] + name: data for name, data in files.items()})
        return site


def _files_of(model: PreparedModel) -> dict[str, bytes]:
    entries = model.listing["files"]
    if max(each["bytes"] for each in entries) > LARGEST_FILE:
        problem = f"its files would be over {LARGEST_FILE // 10**6} MB each"
        raise ModelError(f"{model.name} is too large for a tab: {problem}. Take a smaller one.")
    files = {each["name"]: model.file(each) for each in entries}
    return files | {name: (model.folder / name).read_bytes() for name in (LISTING, LICENCE)}
