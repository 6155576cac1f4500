"""The arguments of `whatfits pack`, and what it prints."""

import argparse
import re
import sys
from pathlib import Path

from whatfits.core.items import ContextBudget, ContextOverflowError
from whatfits.course.errors import CourseError
from whatfits.lab.shared.counting import COUNTER_NAMES, counter_named
from whatfits.transcripts.errors import TranscriptError
from whatfits.transcripts.files import TranscriptFile, load_transcript
from whatfits.transcripts.fit import fit_transcript
from whatfits.transcripts.summary import summarise

ABOUT = "fit a transcript into a window, and write it to standard output"


def _whole(text: str) -> int:
    if not re.fullmatch(r"\d{1,15}|\d{1,3}([,_]\d{3}){1,4}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, such as 8000")
    return int(text.replace(",", ""))


def define(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("file", metavar="FILE", help="a request, a log or an export; - for standard input")
    option("--window", type=_whole, required=True, metavar="N", help="its size in tokens")
    option("--reserve", type=_whole, default=0, metavar="N", help="tokens left for the answer")
    about = "default: script, an estimate. The last two are exact, and need tiktoken"
    option("--counter", choices=COUNTER_NAMES, default="script", help=about)
    about = "keep message N (from 0) unchanged; can be repeated"
    option("--pin", type=_whole, action="append", default=[], metavar="N", help=about)
    about = "cut seldom and deep, so that a growing history keeps its prompt cache"
    option("--stable", action="store_true", help=about)
    option("--explain", action="store_true", help="also give the reason for each message")
    parser.set_defaults(run=_pack)


def _load(file: str) -> TranscriptFile:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            return load_transcript(stream)
    except OSError as error:
        raise CourseError(f"{file}: {error.strerror}") from None


def _pack(options: argparse.Namespace) -> int:
    try:
        budget = ContextBudget(options.window, options.reserve)
    except ValueError as error:
        raise CourseError(str(error).replace("max_input_tokens", "--window")) from None
    try:
        file = _load(options.file)
        counter = counter_named(options.counter)
        fitted = fit_transcript(
            file.data, budget, counter=counter, pins=options.pin, stable=options.stable
        )
    except (TranscriptError, ContextOverflowError) as error:
        name = "standard input" if options.file == "-" else options.file
        raise CourseError(f"{name}: {error}") from None
    # As bytes, since JSON is UTF-8 whatever the terminal's encoding is.
    sys.stdout.buffer.write(file.dump(fitted.data).encode())
    sys.stdout.buffer.flush()
    if options.explain:
        for each in fitted.decisions:
            print(f"{each.key}: {each.status} ({each.reason})", file=sys.stderr)
    print(*summarise(fitted, options.counter), sep="\n", file=sys.stderr)
    return 0
