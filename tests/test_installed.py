"""The wheel, built as pip builds it and used outside the checkout with no Node on PATH."""

import os
import re
import subprocess
import sys
from urllib.request import urlopen

import pytest

from support import ROOT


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


def test_build(installed):
    command, place = installed
    subprocess.run([*command, "build", "--out", "site"], check=True, **place)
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
