import os
import subprocess
import sys

from support import ROOT
from whatfits.course.authoring.lessons import lesson_folders


def test_every_stage_can_be_failed_passed_and_solved_in_the_browser():
    command = [sys.executable, "-m", "whatfits", "check", "--browser"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "py")}
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count("in the browser") == len(lesson_folders())
