"""The files that come with whatfits, in a wheel or in a checkout."""

import json
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from whatfits.course.errors import CourseError
from whatfits.lab.shared.strings import Strings
from whatfits.lab.shared.templates import make_environment
from whatfits.wording import page_messages

if sys.version_info >= (3, 11):
    import tomllib as toml
else:
    import tomli as toml
tomllib = toml

PACKAGE = Path(__file__).resolve().parents[1]
ASSETS = PACKAGE / "_assets"
SITE = PACKAGE / "_site" if (PACKAGE / "_site").is_dir() else PACKAGE.parents[1] / "site"

LANGUAGES = ("en", "zh")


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
    messages = dict(page_messages() if language == "en" else ())
    for file in sorted((SITE / "locales" / language).glob("*.toml")):
        for name, text in _flatten(tomllib.loads(file.read_text(encoding="utf-8"))):
            if name in messages:
                raise CourseError(f"{name} is defined elsewhere too.", file)
            messages[name] = text
    return Strings(messages)


@cache
def site_templates() -> jinja2.Environment:
    return make_environment(jinja2.FileSystemLoader(SITE / "templates"))
