"""The files that come with whatfits, in a wheel or in a checkout."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from whatfits.course.errors import CourseError
from whatfits.lab.strings import Strings
from whatfits.lab.templates import make_environment

PACKAGE = Path(__file__).resolve().parents[1]
ASSETS = PACKAGE / "_assets"
SITE = PACKAGE / "_site" if (PACKAGE / "_site").is_dir() else PACKAGE.parents[1] / "site"


def asset_manifest() -> dict[str, Any]:
    file = ASSETS / "manifest.json"
    if not file.exists():
        raise CourseError("the browser runtime is not built. Run: python3 build.py")
    return dict(json.loads(file.read_text(encoding="utf-8")))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


@cache
def load_strings(language: str = "en") -> Strings:
    text = (SITE / "locales" / f"{language}.toml").read_text(encoding="utf-8")
    return Strings(dict(_flatten(tomllib.loads(text))))


@cache
def site_templates() -> jinja2.Environment:
    return make_environment(jinja2.FileSystemLoader(SITE / "templates"))
