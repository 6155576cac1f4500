"""`python3 build.py` in a fresh clone, and again after an edit to one lesson's text."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import report
from tests.support import ROOT

from whatfits.course.site.jobs import CACHE_FOLDER


def seconds_to_build(clone):
    began = time.perf_counter()
    subprocess.run([sys.executable, "build.py"], cwd=clone, check=True, capture_output=True)
    return time.perf_counter() - began


def fresh_clone(checkout, folder):
    subprocess.run(["git", "clone", "--quiet", checkout, folder], check=True, capture_output=True)
    return Path(folder)


def run():
    with tempfile.TemporaryDirectory() as folder:
        clone = fresh_clone(ROOT, folder)
        report("Seconds to build a fresh clone", seconds_to_build(clone))
        shutil.rmtree(clone / CACHE_FOLDER)
        whole = seconds_to_build(clone)
        for slug in ("window", "compaction", "capstone"):
            [text] = clone.glob(f"site/lessons/*-{slug}/en.md")
            text.write_text(text.read_text("utf-8") + "\nOne more sentence.\n", "utf-8")
            again = seconds_to_build(clone)
            detail = f"{again:.1f} s against {whole:.1f}"
            report(f"A rebuild after an edit to {slug} / every page", again / whole, 0.25, detail)


if __name__ == "__main__":
    run()
