import json
import subprocess
from pathlib import Path

from support import SAMPLES
from tooling.environment import node_program, run_node_tool
from whatfits.course.assignment import read_assignment


def test_damage_never_throws_and_grade_reads_whatever_link_the_page_does(tmp_path):
    entry, script = Path(__file__).with_name("page-parsers.mjs"), tmp_path / "run.mjs"
    run_node_tool(
        "esbuild", entry, "--bundle", "--format=esm", "--log-level=warning", f"--outfile={script}"
    )
    sample = "#" + (SAMPLES / "assignment-v2.txt").read_text().strip().partition("#")[2]
    found = json.loads(subprocess.check_output([node_program("node"), script, sample]))
    assert 0 < found["resumed"] < 500 and found["written"] == sample
    accepted = [(text, read) for text, read in found["links"] if read and text.isascii()]
    assert 100 < len(accepted) < 500
    for text, read in accepted:
        assert read_assignment(text)._asdict() == read
