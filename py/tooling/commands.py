"""The commands of build.py. Runs before anything is installed, so: standard library only."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tooling.environment import (
    PYTHON,
    ROOT,
    SetupError,
    ensure_node_modules,
    ensure_python,
    run,
    run_node_tool,
)

# By name, the slow browser tests start first, and so both cores end together.
_PYTEST = PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"
_ONLY_FAST = "-m", "not slow", *(f"--ignore=tests/{n}" for n in ("browser", "model", "runtime"))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="build.py",
        description="With no command, builds the site into dist/. For a wheel: pip wheel .",
    )
    about = "start Python afresh and whole, to tell a fault of ours from one of the snapshot's"
    parser.add_argument("--no-snapshot", action="store_true", help=about)
    commands = parser.add_subparsers(dest="command")
    build = commands.add_parser("build", help="build the site into dist/")
    serve = commands.add_parser("serve", help="build the site and serve it on this machine")
    serve.add_argument("--port", help="default: 8000, or a free one")
    about = "put a real model in the site; default: granite-4.0-350m"
    for each in (parser, build, serve):
        each.add_argument(
            "--model",
            nargs="?",
            const="",
            default=argparse.SUPPRESS,
            metavar="NAME_OR_FOLDER",
            help=about,
        )
    record = commands.add_parser("record", help="store a real model's answers in the lessons")
    record.add_argument("--verify", action="store_true", help="run the stored ones again")
    test = commands.add_parser("test", help="run the linters, type checkers and all tests")
    test.add_argument("paths", nargs="*", help="run only these tests, and no linters")
    test.add_argument(
        "--fast", action="store_true", help="leave out browsers, models and what is marked slow"
    )
    commands.add_parser("bench", help="measure every speed in the docs")
    browsers = commands.add_parser(
        "browsers", help="walk the main path in three browsers, and try every page and stage"
    )
    browsers.add_argument("names", nargs="*", help="of chromium, firefox and webkit; default: all")
    return parser


def _lint() -> None:
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PYTHON, "-m", "mypy")
    run(PYTHON.with_name("lint-imports"), "--no-cache", "--no-logo")
    run_node_tool("biome", "ci", "--error-on-warnings")
    run_node_tool("tsc", "--project", "tsconfig.json")


def _become(*command: str | Path) -> int:
    """Hand this process over, so that ending it ends the server and leaves nothing behind."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "py")}
    if os.name != "nt":  # There, exec returns to the prompt while the program runs on.
        os.execve(command[0], command, environment)
    return subprocess.call(command, env=environment)


def _flag(name: str, is_on: bool) -> list[str]:
    return [name] if is_on else []


def _model_flag(options: argparse.Namespace) -> list[str]:
    if "model" not in options:
        return []
    # The command runs in the checkout, which may not be where the folder was named from.
    is_folder = options.model and Path(options.model).is_dir()
    return [
        "--model",
        *filter(None, [str(Path(options.model).resolve()) if is_folder else options.model]),
    ]


def _perform(options: argparse.Namespace) -> int:
    is_testing = options.command in ("test", "bench", "browsers")
    is_fast = options.command == "test" and options.fast
    model = _model_flag(options)
    with ThreadPoolExecutor() as beside:
        installing = beside.submit(ensure_node_modules)
        ensure_python("site")
        if is_testing or model or options.command == "record":
            ensure_python("model")
        if is_testing:
            ensure_python("test", "vendors")
        if options.command == "browsers":
            ensure_python("browsers")
        installing.result()
        linting = beside.submit(_lint) if options.command == "test" and not options.paths else None
        # No fast test starts the browser's Python, so the runtime of any earlier build will do.
        if not (is_fast and (ROOT / "py/whatfits/_assets/manifest.json").exists()):
            run(PYTHON, "-m", "tooling.assets", *_flag("--no-snapshot", options.no_snapshot))
        if is_testing and not is_fast:
            run(PYTHON, "-m", "tooling.chromium")
        if linting:
            linting.result()

    if options.command == "serve":
        port = ["--port", options.port] if options.port else []
        return _become(PYTHON, "-m", "whatfits", "serve", *port, *model)
    if options.command == "test":
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start many Pythons.
        if is_fast:
            os.environ["WHATFITS_FAST"] = "1"  # Property tests try a quarter of their cases.
        run(*_PYTEST, *(_ONLY_FAST if is_fast else ()), *options.paths)
    elif options.command == "record":
        run(PYTHON, "-m", "whatfits", "record", *_flag("--verify", options.verify))
    elif options.command == "bench":
        ensure_python("bench")
        run(PYTHON, "-m", "tests.benchmarks")
    elif options.command == "browsers":
        run(PYTHON, "-m", "tests.other_browsers", *options.names)
        if "chromium" in (options.names or ["chromium"]):
            os.environ["WHATFITS_SWEEP"] = "1"
            run(PYTHON, "-m", "pytest", "--numprocesses=2", "-m", "sweep")
    else:
        run(PYTHON, "-m", "whatfits", "build", "--out", ROOT / "dist", *model)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return _perform(_parser().parse_args(arguments))
    except SetupError as error:
        print(f"build.py: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
