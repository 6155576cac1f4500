"""The `whatfits` command. It reads the arguments, and other modules here do the work."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from whatfits import __version__
from whatfits.cli import grade_arguments, pack
from whatfits.course.errors import CourseError, CourseWarning
from whatfits.model.catalogue import DEFAULT
from whatfits.model.errors import ModelError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help\n")


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _later(module: str, function: str) -> Callable[[argparse.Namespace], int]:
    """`pack` is often run in a loop, and importing the other commands would double its time."""
    return lambda options: getattr(import_module(f"whatfits.cli.{module}"), function)(options)


def _offer_model(command: argparse.ArgumentParser) -> None:
    about = (
        f"put a model in the site, from the Hugging Face hub or a folder; default: {DEFAULT.name}"
    )
    command.add_argument(
        "--model", nargs="?", const=DEFAULT.name, metavar="NAME_OR_FOLDER", help=about
    )


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="whatfits", description="Learn context engineering.")
    parser.add_argument("--version", action="version", version=f"whatfits {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, about: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=about, description=about)
        course = "a folder with course.toml or lessons/; default: the built-in course"
        command.add_argument("course", nargs="?", type=Path, metavar="COURSE", help=course)
        command.set_defaults(run=_later("course", f"run_{name}"))
        return command

    about = "make a course, with one example lesson"
    command: argparse.ArgumentParser = commands.add_parser("new", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR")
    command.set_defaults(run=_later("course", "run_new"))
    command = add("serve", "serve the site on this machine")
    command.add_argument("--port", type=_port, metavar="N", help="default: 8000, or a free one")
    _offer_model(command)
    command = add("build", "write the site as static files")
    _offer_model(command)
    target = command.add_mutually_exclusive_group()
    target.add_argument("--out", type=Path, metavar="DIR")
    target.add_argument("--scorm", type=Path, metavar="FILE.zip", help="as a SCORM 1.2 package")
    about = "write the answers to a page of their own; default: answer-key.html"
    key = Path("answer-key.html")
    command.add_argument(
        "--answer-key", nargs="?", const=key, type=Path, metavar="FILE", help=about
    )
    command.set_defaults(parser=command)
    about = "leave the exercises' solutions out"
    command.add_argument("--no-solutions", dest="solutions", action="store_false", help=about)
    command = add("check", "prove that each lesson can be failed, passed and solved")
    command.add_argument("--browser", action="store_true", help="also in the built site")
    command = add("record", "run a real model, and store its answers in each lesson")
    about = "store nothing: run the stored answers again, and compare"
    either = command.add_mutually_exclusive_group()
    either.add_argument("--verify", action="store_true", help=about)
    about = "record with this model, in place of the one that each lesson was recorded with"
    either.add_argument("--model", metavar="NAME", help=about)

    pack.define(commands.add_parser("pack", help=pack.ABOUT, description=pack.ABOUT))
    about = grade_arguments.ABOUT
    grade_arguments.define(command := commands.add_parser("grade", help=about, description=about))
    command.set_defaults(run=_later("grade", "grade"))
    return parser


def _once_each() -> Callable[..., None]:
    say = cache(lambda text: print(f"warning: {text}", file=sys.stderr, flush=True))
    return lambda message, *_, **__: say(str(message))


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", CourseWarning)
            warnings.showwarning = _once_each()
            return int(options.run(options))
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (CourseError, ModelError, OSError, ImportError) as error:
        print(f"whatfits: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
