import os
import subprocess
import sys

import pytest

from support import ROOT, sample
from whatfits.course.authoring.lessons import lesson_folders

# One of each kind of widget, with a design exercise among them.
SOME = ["trust", "just-in-time", "trimming"]


@pytest.mark.sweep
def test_a_stage_can_be_failed_passed_and_solved_in_the_browser(tmp_path):
    stages = sample([*lesson_folders()], SOME)
    (tmp_path / "course.toml").write_text(f'format = 1\nstages = {stages}\nlanguages = ["en"]')
    command = [sys.executable, "-m", "whatfits", "check", "--browser", tmp_path]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "py")}
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count("in the browser") == len(stages)
