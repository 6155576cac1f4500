"""A folder with a model as the browser and onnxruntime take it. model.json lists its files."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whatfits.inputs.errors import InputError, excerpt
from whatfits.inputs.fields import Choice, Field, Many, Name, Table, Whole
from whatfits.inputs.json_text import parse_file
from whatfits.inputs.versions import open_versioned
from whatfits.lab.shared.strings import Strings
from whatfits.model.catalogue import TEMPLATES
from whatfits.model.errors import ModelError
from whatfits.wording import page_messages

FORMAT = "whatfits-model"
VERSION = 2
LISTING = "model.json"
LICENCE = "LICENSE.txt"

_SIZE = Whole(1, 2**31)


class _FileName:
    def read(self, value: object) -> str:
        if not re.fullmatch(r"\w[\w.-]*", name := Name().read(value)):
            raise InputError("missing", name=excerpt(name))
        return name


_FILE: dict[str, Field] = {"name": _FileName(), "bytes": _SIZE, "sha256": Name()}
_FIELDS: dict[str, Field] = {
    **dict.fromkeys(("name", "revision"), Name()),
    **dict.fromkeys(("width", "groups", "head_size", "ends"), _SIZE),
    "template": Choice(tuple(TEMPLATES)),
    "files": Many(Table(_FILE, tuple(_FILE)), 200),
}
_VERSION_1: dict[str, Any] = {"template": "smollm2", "ends": 1}
"""What was true of every model before a listing said so."""


@dataclass(frozen=True)
class PreparedModel:
    folder: Path
    listing: dict[str, Any]
    """Its `files` are the tokenizer, as many files of the ends as `ends` says, and then each
    layer. An embedding model has one graph in their place, and no `groups`."""

    @classmethod
    def read(cls, folder: Path) -> "PreparedModel":
        try:
            data = open_versioned(parse_file((folder / LISTING).read_bytes()), FORMAT, VERSION)
            listing = Table(_FIELDS, ("name", "revision", "width", "files")).read(data)
            if "groups" in listing:
                listing = _VERSION_1 | listing
            if len(listing["files"]) < 2 + listing.get("ends", 0):
                raise InputError("empty", where="files")
        except InputError as error:
            t = Strings(dict(page_messages()))
            place = f" at “{error.where}”" if error.where else ""
            problem = f"It is damaged{place}. Delete its folder, and prepare the model again."
            if error.code == "newer_version":
                problem = "It needs a newer whatfits. Upgrade it."
            elif f"problem.{error.code}" in t.messages:
                problem = t.explain(error)
            raise ModelError(f"{folder / LISTING}: {problem}") from None
        return cls(folder, {"format": FORMAT, "version": VERSION, **listing})

    @property
    def name(self) -> str:
        return str(self.listing["name"])

    @property
    def template(self) -> str:
        """The chat template that it takes, as a key of catalogue.TEMPLATES."""
        return str(self.listing["template"])

    def file(self, entry: dict[str, Any]) -> bytes:
        path = self.folder / str(entry["name"])
        if hashlib.sha256(data := path.read_bytes()).hexdigest() != entry["sha256"]:
            raise ModelError(f"{path} is damaged. Delete its folder, and prepare the model again.")
        return data
