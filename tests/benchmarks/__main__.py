"""Run every benchmark. Each figure is compared with something measured in the same run."""

import os
import platform
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from tests.benchmarks import (
    accuracy,
    answering,
    building,
    chatting,
    editing,
    enduring,
    grading,
    loading,
    packing,
    replaying,
    transcript_page,
    transcripts,
)
from tests.benchmarks.model_site import model_site

from whatfits.course.chromium import launch_chromium
from whatfits.course.site.publish import publish
from whatfits.course.site.serve import serving

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    publish(Path(folder))
    browser = launch_chromium(playwright)
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, Chromium {browser.version}")
    with serving(Path(folder)) as site:
        loading.run(browser, site, Path(folder))
        editing.run(browser, site)
        enduring.run(browser, site)
        replaying.run_in_page(browser, site)
        transcript_page.run(browser, site, Path(folder) / "large.json")
    with model_site(*answering.STAGES) as site:
        answering.run(browser, site)
        chatting.run(browser, site)
    browser.close()
accuracy.run()
packing.run()
replaying.run()
transcripts.run()
grading.run()
building.run()
