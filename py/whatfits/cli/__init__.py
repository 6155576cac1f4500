"""The `whatfits` command. The two longer subcommands have modules of their own."""

import argparse
import os
import shlex
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NoReturn

from whatfits import __version__
from whatfits.cli import grade, pack
from whatfits.course.authoring.scaffold import new_course
from whatfits.course.checking.on_host import check_course
from whatfits.course.errors import CourseError, CourseWarning, warn
from whatfits.course.site.jobs import Jobs
from whatfits.course.site.model_files import SiteModel
from whatfits.course.site.output import check_folder
from whatfits.course.site.paper import write_answer_keys
from whatfits.course.site.publish import publish
from whatfits.course.site.scorm import publish_scorm
from whatfits.course.site.serve import serve
from whatfits.model.catalogue import DEFAULT
from whatfits.model.errors import ModelError, needing_the_extra
from whatfits.model.fetch import prepare
from whatfits.model.prepared import PreparedModel


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help\n")


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _model(options: argparse.Namespace) -> SiteModel | None:
    if options.model is None:
        return None
    model = prepare(options.model)
    if (beside := model.folder / "searcher").is_dir():  # From an earlier build, with no download.
        return SiteModel.of(model, PreparedModel.read(beside))
    try:
        with needing_the_extra():
            from whatfits.model.searcher import prepare_searcher
        return SiteModel.of(model, prepare_searcher())
    except ModelError as error:
        warn(CourseError(f"the site gets no search model. {error}"))
        return SiteModel.of(model)


def _build(options: argparse.Namespace) -> int:
    if not (options.out or options.scorm or options.answer_key):
        options.parser.error("one of the arguments --out --scorm --answer-key is required")
    for file in write_answer_keys(options.answer_key, options.course) if options.answer_key else ():
        print(f"Wrote the answer key {file}. Keep it out of what you publish.")
    if options.scorm:
        publish_scorm(
            options.scorm, options.course, solutions=options.solutions, model=_model(options)
        )
        print(f"Built the SCORM 1.2 package {options.scorm}")
    elif options.out:
        check_folder(options.out.resolve())  # Before a long download.
        model, jobs = _model(options), Jobs.for_command(options.course)
        publish(options.out, options.course, solutions=options.solutions, model=model, jobs=jobs)
        print(f"Built the site in {options.out}")
    return 0


def _new(options: argparse.Namespace) -> int:
    new_course(options.folder)
    print(
        f"Made a course. To see it as you edit: whatfits serve {shlex.quote(str(options.folder))}"
    )
    return 0


def _serve(options: argparse.Namespace) -> int:
    serve(options.course, options.port, _model(options))
    return 0


def _report(results: Iterable[tuple[str, list[CourseError]]]) -> bool:
    all_well = True
    for name, problems in results:
        print(f"{'FAILED' if problems else 'ok':<7}{name}", flush=True)
        for problem in problems:
            print(problem, file=sys.stderr)
            all_well = False
    return all_well


def _check(options: argparse.Namespace) -> int:
    if not _report(check_course(options.course)):
        return 1
    if not options.browser:
        return 0
    try:
        from whatfits.course.checking.in_browser import check_in_browser
    except ImportError:
        raise CourseError("--browser needs Playwright: pip install playwright") from None
    return 0 if _report(check_in_browser(options.course)) else 1


def _record(options: argparse.Namespace) -> int:
    with needing_the_extra():
        from whatfits.course.recording.record import record_course
    results = record_course(options.course, verifies=options.verify, model_name=options.model)
    return 0 if _report(results) else 1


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

    def add(name: str, run: Callable[..., int], about: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=about, description=about)
        course = "a folder with course.toml or lessons/; default: the built-in course"
        command.add_argument("course", nargs="?", type=Path, metavar="COURSE", help=course)
        command.set_defaults(run=run)
        return command

    about = "make a course, with one example lesson"
    command: argparse.ArgumentParser = commands.add_parser("new", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR")
    command.set_defaults(run=_new)
    command = add("serve", _serve, "serve the site on this machine")
    command.add_argument("--port", type=_port, metavar="N", help="default: 8000, or a free one")
    _offer_model(command)
    command = add("build", _build, "write the site as static files")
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
    command = add("check", _check, "prove that each lesson can be failed, passed and solved")
    command.add_argument("--browser", action="store_true", help="also in the built site")
    command = add("record", _record, "run a real model, and store its answers in each lesson")
    about = "store nothing: run the stored answers again, and compare"
    either = command.add_mutually_exclusive_group()
    either.add_argument("--verify", action="store_true", help=about)
    about = "record with this model, in place of the one that each lesson was recorded with"
    either.add_argument("--model", metavar="NAME", help=about)

    pack.define(commands.add_parser("pack", help=pack.ABOUT, description=pack.ABOUT))
    grade.define(commands.add_parser("grade", help=grade.ABOUT, description=grade.ABOUT))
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
