"""Set up the checkout's own tools, once: a virtual environment and node_modules."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NODE_MODULES = ROOT / "node_modules"


class SetupError(Exception):
    """A step failed. The message says which, for one line on the terminal."""


def run(*command: str | Path) -> None:
    """Run a command in the checkout, with our source importable."""
    environment = {**os.environ}
    # Keep what is there: pip's isolated builds pass their packages this way.
    paths = [str(ROOT / "py"), *filter(None, [environment.get("PYTHONPATH")])]
    environment["PYTHONPATH"] = os.pathsep.join(paths)
    if subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode:
        raise SetupError(f"this failed: {' '.join(map(str, command))}")


def node_program(name: str) -> str:
    """The path of `node` or `npm`."""
    if found := shutil.which(name):
        return found
    raise SetupError(f"{name} is not on PATH. Install Node 20 or newer: https://nodejs.org/")


def run_node_tool(name: str, *arguments: str | Path) -> None:
    run(NODE_MODULES / ".bin" / (f"{name}.cmd" if os.name == "nt" else name), *arguments)


def fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.name.encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()


def once(stamp: Path, state: str, doing: str, step: Callable[[], None]) -> None:
    """Run `step` unless `stamp` shows that it has finished for this `state`."""
    if stamp.exists() and stamp.read_text(encoding="utf-8") == state:
        return
    print(f"{doing}...", flush=True)
    stamp.unlink(missing_ok=True)
    step()
    stamp.write_text(state, encoding="utf-8")


def ensure_python(*groups: str) -> None:
    """Install these dependency groups of pyproject.toml into .venv."""
    # Not at the top: a wheel's build imports this file too, and may run on Python 3.10.
    import tomllib  # type: ignore[import-not-found]

    def create() -> None:
        run(sys.executable, "-m", "venv", "--clear", VENV)

    # A virtual environment holds absolute paths, so a moved checkout needs a new one.
    stamp = VENV / "whatfits-venv.stamp"
    if not PYTHON.exists():
        stamp.unlink(missing_ok=True)
    once(stamp, str(ROOT), "Making .venv", create)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for group in groups:
        _install(group, project["dependency-groups"][group])


def _install(group: str, requirements: list[str]) -> None:
    # The vendors' SDKs are huge, and the tests import little of them.
    options = ["--quiet", "--no-compile"] if group == "vendors" else ["--quiet"]
    once(
        VENV / f"whatfits-{group}.stamp",
        " ".join(requirements),
        f"Installing Python packages ({group})",
        lambda: run(PYTHON, "-m", "pip", "install", *options, *requirements),
    )


def ensure_node_modules() -> None:
    once(
        NODE_MODULES / "whatfits.stamp",
        fingerprint([ROOT / "package-lock.json"]),
        "Running npm ci",
        lambda: run(node_program("npm"), "ci", "--include=dev", "--ignore-scripts", "--no-fund"),
    )
