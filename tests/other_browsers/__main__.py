"""The learner's main path in Chromium, Firefox and WebKitGTK: python3 build.py browsers

Playwright cannot drive a distribution's Firefox or WebKitGTK, so this uses Selenium.
"""

import sys
import tempfile
import traceback
from pathlib import Path

from tests.other_browsers.drivers import BROWSERS, Missing
from tests.other_browsers.main_path import STEPS, Learner

from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.publish import publish
from whatfits.course.site.serve import serving
from whatfits.model.catalogue import TINY
from whatfits.model.fetch import prepare


def walk(name, site):
    try:
        with BROWSERS[name]() as driver:
            print(f"{name} {driver.capabilities['browserVersion']}", flush=True)
            learner, is_well = Learner(driver, site), True
            for step in STEPS:
                try:
                    step(learner)
                    print(f"  ok     {step.__name__}", flush=True)
                except Exception:
                    print(f"  FAILED {step.__name__}\n{traceback.format_exc(limit=-3)}", flush=True)
                    is_well = False
            return is_well
    except Missing as missing:
        print(f"{name}: FAILED, since {missing}", flush=True)
        return False


if unknown := set(sys.argv[1:]) - set(BROWSERS):
    sys.exit(f"There is no browser {unknown.pop()!r}. Choose from {', '.join(BROWSERS)}.")
with tempfile.TemporaryDirectory() as folder:
    publish(Path(folder) / "course", model=SiteModel.of(prepare(TINY.name)))
    with serving(Path(folder)) as address:
        results = [walk(name, address + "course/") for name in sys.argv[1:] or BROWSERS]
sys.exit(not all(results))
