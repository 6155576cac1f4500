import re
import socket
import subprocess
import sys
from posixpath import dirname, join, normpath

import pytest

from support import ROOT, built_in_site, keys, stage_one
from whatfits.cli import main
from whatfits.course.site.output import LISTING, write_site
from whatfits.lab.packer.packing import Packer
from whatfits.lab.packer.scenario import vary


def test_stage_one_behaves_as_the_lesson_says():
    def result(**changes):
        outcome = Packer().pack(vary(stage_one(), changes))
        return " ".join(keys(outcome.inside)), outcome.facts[0].present

    backwards = ["tools", "obs", "rag", "history", "scratch"]
    assert result() == ("goal spec tools obs", True)
    assert result(window=15) == ("goal spec obs", True)
    assert result(window=15, items={"spec": {"content": "Answer in JSON."}}) == result()
    reverse = {key: {"priority": rank} for rank, key in enumerate(backwards)}
    assert result(items=reverse) == ("goal spec rag", False)


def test_every_link_is_relative_and_leads_to_a_file():
    files = built_in_site()
    for name, data in files.items():
        if name.endswith(".html"):
            for tag, link in re.findall(r'<(\w+) [^<>]*(?:href|src)="([^"#]+)', data.decode()):
                if not link.startswith("data:") and not (link.startswith("https:") and tag == "a"):
                    target = join(dirname(name), link + "index.html" * link.endswith("/"))
                    assert normpath(target) in files, f"{link} in {name}"


def test_a_rebuild_removes_its_own_old_files_and_no_others(tmp_path):
    out = tmp_path / "out"
    write_site({"old/index.html": b"old"}, out)
    (out / "CNAME").write_text("mine")
    (tmp_path / "outside").write_text("mine")
    (out / LISTING).write_text("old/index.html\n../outside\n")
    write_site({"index.html": b"new"}, out)
    assert sorted(file.name for file in out.iterdir()) == ["CNAME", "index.html", LISTING]
    assert (tmp_path / "outside").exists()


def test_a_folder_of_other_files_is_refused(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["build", "--out", str(tmp_path)]) == 1
    assert "not an earlier build" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_port_in_use_gets_one_clear_line(capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "cannot use port" in capsys.readouterr().err


@pytest.mark.parametrize("argument", ["--wheel", "sdist"])
def test_build_py_is_not_mistaken_for_the_build_module(argument):
    run = subprocess.run([sys.executable, "-m", "build", argument], cwd=ROOT, capture_output=True)
    assert run.returncode == 2
