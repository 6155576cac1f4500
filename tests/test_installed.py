"""The wheel, built as pip builds it and used outside the checkout with no Node on PATH."""

import os
import re
import subprocess
import sys
from urllib.request import urlopen

import pytest

from support import ROOT, course_of, sample
from whatfits.course.authoring.lessons import lesson_folders

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder / "lib", ROOT], check=True)
    environment = {**os.environ, "PYTHONPATH": str(folder / "lib"), "PATH": ""}
    return [folder / "lib" / "bin" / "whatfits"], {"cwd": folder, "env": environment}


def test_the_version_is_the_one_that_pip_installed(installed):
    command, place = installed
    name, version = subprocess.check_output([*command, "--version"], text=True, **place).split()
    assert (place["cwd"] / "lib" / f"{name}-{version}.dist-info").is_dir()


def test_the_wheel_has_every_file_of_every_lesson(installed):
    def files(folder):
        return {file.relative_to(folder) for file in folder.rglob("*.*") if file.suffix != ".pyc"}

    assert files(installed[1]["cwd"] / "lib/whatfits/_site/lessons") == files(ROOT / "site/lessons")


@pytest.mark.sweep
def test_build(installed, tmp_path):
    command, place = installed
    course = course_of(tmp_path, sample(lesson_folders(), ["window", "cache", "trimming"]))
    subprocess.run([*command, "build", course, "--out", "site"], check=True, **place)
    assert 'data-key="obs"' in (place["cwd"] / "site/lessons/window/index.html").read_text()
    assert list((place["cwd"] / "site/assets").glob("pyodide-asm-wasm-*"))


def test_serve_prints_an_address_and_stops_cleanly(installed):
    command, place = installed
    subprocess.run([*command, "new", "course"], check=True, **place)
    serve = [*command, "serve", "course", "--port", "0"]
    with subprocess.Popen(serve, stdout=-1, text=True, **place) as run:
        try:
            address = re.search(r"http://\S+", run.stdout.readline())[0]
            with urlopen(address + "playground/") as page:
                assert b"data-widget" in page.read()
        finally:
            run.terminate()
    assert run.returncode == 0
