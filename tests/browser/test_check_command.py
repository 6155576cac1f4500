import os
import subprocess
import sys

from support import ROOT
from whatfits.course.authoring.lessons import lesson_folders

# One of each kind of widget, with a design exercise among them. `build.py browsers` takes them all.
SOME = ["request", "sources", "trust", "just-in-time", "trimming"]


def test_a_stage_can_be_failed_passed_and_solved_in_the_browser(tmp_path):
    stages = [*lesson_folders()] if os.environ.get("WHATFITS_EVERY_PAGE") else SOME
    (tmp_path / "course.toml").write_text(f'format = 1\nstages = {stages}\nlanguages = ["en"]')
    command = [sys.executable, "-m", "whatfits", "check", "--browser", tmp_path]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "py")}
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count("in the browser") == len(stages)
