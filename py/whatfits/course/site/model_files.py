"""A prepared model, as the files of a site."""

import math
from dataclasses import dataclass
from typing import Any

from whatfits.course.resources import asset_manifest
from whatfits.model.errors import ModelError
from whatfits.model.prepared import LICENCE, LISTING, PreparedModel

FOLDER = "model/"
LARGEST_FILE = 50_000_000
"""GitHub warns above this."""


@dataclass(frozen=True)
class SiteModel:
    offer: dict[str, Any]
    """What a page says before anything is downloaded."""
    files: dict[str, bytes]

    @classmethod
    def of(cls, model: PreparedModel) -> "SiteModel":
        entries = model.listing["files"]
        if max(each["bytes"] for each in entries) > LARGEST_FILE:
            problem = f"its files would be over {LARGEST_FILE // 10**6} MB each"
            raise ModelError(f"{model.name} is too large for a tab: {problem}. Take a smaller one.")
        files = {each["name"]: model.file(each) for each in entries}
        files |= {name: (model.folder / name).read_bytes() for name in (LISTING, LICENCE)}
        size = sum(map(len, files.values())) + asset_manifest()["onnxruntime.wasm"]["bytes"]
        offer = {"name": model.name, "megabytes": math.ceil(size / 1e6)}
        return cls(offer, {FOLDER + name: data for name, data in files.items()})
