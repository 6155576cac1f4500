"""Make sure that there is a Chromium to test in: one already here, Playwright's, or Debian's."""

import os
import shutil
import sys

from playwright.sync_api import sync_playwright

from tooling.environment import SetupError, run
from whatfits.course.chromium import SETTING, find_chromium
from whatfits.course.errors import CourseError


def _found() -> bool:
    with sync_playwright() as playwright:
        return find_chromium(playwright) is not None


def ensure_chromium() -> None:
    if _found():
        return
    print("No Chromium found. Fetching Playwright's...", flush=True)
    try:
        run(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")
    except SetupError:
        if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
            print("That failed. Installing Debian's...", flush=True)
            os.environ["DEBIAN_FRONTEND"] = "noninteractive"
            run("apt-get", "update", "-qq")
            run("apt-get", "install", "-y", "-qq", "chromium")
    if not _found():
        raise SetupError(f"could not get Chromium. Install it, or set {SETTING} to its path.")


if __name__ == "__main__":
    try:
        ensure_chromium()
    except (SetupError, CourseError) as error:
        sys.exit(str(error))
