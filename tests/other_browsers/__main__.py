"""A learner's way through the site in Chromium, Firefox and WebKitGTK: python3 build.py browsers

Playwright cannot drive a distribution's Firefox or WebKitGTK, so this uses Selenium.
"""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import NamedTuple

from tests.other_browsers.core_route import core_stages, route
from tests.other_browsers.drivers import BROWSERS, Missing, resize
from tests.other_browsers.learner import Learner
from tests.other_browsers.side_paths import STEPS

from whatfits.course.site.jobs import Jobs
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.publish import publish
from whatfits.course.site.serve import serving
from whatfits.model.fetch import prepare

LAPTOP, PHONE = (1366, 768), (390, 844)


class Walk(NamedTuple):
    site: str
    screen: tuple[int, int]
    is_route: bool = True
    runs_model: bool = False


WALKS = {
    "laptop": Walk("plain", LAPTOP),
    "phone": Walk("plain", PHONE),
    "laptop-model": Walk("model", LAPTOP),
    "phone-model": Walk("model", PHONE, runs_model=True),
    "side-paths": Walk("plain", (1440, 1000), is_route=False),
}


def take_steps(learner, walk, slugs):
    steps = {step.__name__: step for step in STEPS}
    if walk.is_route:
        steps = route(slugs, has_model=walk.site == "model", runs_model=walk.runs_model)
    is_well = True
    for name, step in steps.items():
        start = time.monotonic()
        try:
            step(learner)
            print(f"  ok     {name} ({time.monotonic() - start:.0f} s)", flush=True)
        except Exception:
            print(f"  FAILED {name}\n{traceback.format_exc(limit=4)}", flush=True)
            learner.screenshot(f"failed-{name}")
            is_well = False
            if walk.is_route:
                break
    return is_well


def take_walk(browser, name, address, options):
    walk, screenshots = WALKS[name], options.screenshots
    try:
        with tempfile.TemporaryDirectory() as folder, BROWSERS[browser](Path(folder)) as driver:
            print(f"{browser} {driver.capabilities['browserVersion']}, {name}", flush=True)
            resize(driver, *walk.screen)
            pictures = screenshots and screenshots / f"{browser}-{name}"
            learner = Learner(driver, f"{address}{walk.site}/", Path(folder), pictures)
            return take_steps(learner, walk, options.stage)
    except Missing as missing:
        print(f"{browser}: FAILED, since {missing}", flush=True)
        return False


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.other_browsers")
    parser.add_argument("browsers", nargs="*", help=f"any of {', '.join(BROWSERS)}")
    parser.add_argument("--walk", action="append", choices=WALKS, help="take only this walk")
    slugs = [lesson.slug for lesson in core_stages()]
    parser.add_argument("--stage", action="append", choices=slugs, help="play only this stage")
    parser.add_argument("--screenshots", type=Path, help="a folder to save each screen in")
    parser.add_argument("--sites", type=Path, help="keep the builds here, or use those it has")
    options = parser.parse_args()
    if unknown := set(options.browsers) - set(BROWSERS):
        parser.error(f"there is no browser {unknown.pop()!r}. Choose from {', '.join(BROWSERS)}.")
    walks = options.walk or WALKS
    with tempfile.TemporaryDirectory() as scratch:
        sites = options.sites or Path(scratch, "sites")
        for site in {WALKS[name].site for name in walks}:
            if not (sites / site).exists():
                model = SiteModel.of(prepare()) if site == "model" else None
                jobs = Jobs(Path(scratch, "jobs"), is_parallel=True)
                publish(sites / site, model=model, jobs=jobs)
        with serving(sites) as address:
            results = [
                take_walk(browser, name, address, options)
                for browser in options.browsers or BROWSERS
                for name in walks
            ]
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
