"""The `whatfits` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from whatfits.course.errors import CourseError
from whatfits.course.publish import publish
from whatfits.course.serve import serve


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _build(options: argparse.Namespace) -> int:
    publish(options.out)
    print(f"Built the site in {options.out}")
    return 0


def _serve(options: argparse.Namespace) -> int:
    serve(options.port)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="whatfits", description="Learn context engineering.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("serve", help="serve the site on this machine")
    command.add_argument("--port", type=_port, metavar="N", help="default: 8000, or a free one")
    command.set_defaults(run=_serve)

    command = commands.add_parser("build", help="write the site as static files")
    command.add_argument("--out", type=Path, required=True, metavar="DIR")
    command.set_defaults(run=_build)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except (CourseError, OSError) as error:
        print(f"whatfits: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
