"""Find and start the Chromium that checks run in."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whatfits.course.errors import CourseError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

SETTING = "WHATFITS_CHROMIUM"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def find_chromium(playwright: "Playwright") -> str | None:
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(chosen):
            return found
        raise CourseError(f"{SETTING} is {chosen!r}, and there is no such program.")
    own = playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, _NAMES)), own if Path(own).exists() else None)


def launch_options(playwright: "Playwright", flags: Sequence[str] = ()) -> dict[str, Any]:
    if path := find_chromium(playwright):
        return {"executable_path": path, "args": ["--disable-quic", *flags]}
    raise CourseError(f"no Chromium found. Run `playwright install chromium`, or set {SETTING}.")


def launch_chromium(playwright: "Playwright", flags: Sequence[str] = ()) -> "Browser":
    return playwright.chromium.launch(**launch_options(playwright, flags))
