"""Find and start the Chromium that checks run in."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whatfits.course.errors import CourseError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

SETTING = "WHATFITS_CHROMIUM"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Browsers on macOS and Windows are not on PATH. Edge is a Chromium too, and comes with Windows.
_ON_MACOS = ("Google Chrome", "Chromium", "Microsoft Edge")
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_WINDOWS_FOLDERS = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")


def _usual_places() -> Iterator[str]:
    for name in _ON_MACOS:
        for folder in ("/Applications", Path.home() / "Applications"):
            yield str(Path(folder, f"{name}.app/Contents/MacOS", name))
    for program in _ON_WINDOWS:
        for folder in filter(None, map(os.environ.get, _WINDOWS_FOLDERS)):
            yield str(Path(folder, program))


def find_chromium(playwright: "Playwright") -> str | None:
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(chosen):
            return found
        raise CourseError(f"{SETTING} is {chosen!r}, and there is no such program.")
    places = [*_NAMES, playwright.chromium.executable_path, *_usual_places()]
    return next(filter(None, map(shutil.which, places)), None)


def launch_options(playwright: "Playwright", flags: Sequence[str] = ()) -> dict[str, Any]:
    if path := find_chromium(playwright):
        return {"executable_path": path, "args": ["--disable-quic", *flags]}
    raise CourseError(
        "no Chromium found. Run `playwright install chromium`, "
        f"or set {SETTING} to the path of Chrome, Chromium or Edge."
    )


def launch_chromium(playwright: "Playwright", flags: Sequence[str] = ()) -> "Browser":
    return playwright.chromium.launch(**launch_options(playwright, flags))
