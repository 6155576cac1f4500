"""The arguments of `whatfits pack`, and what it prints."""

import argparse
import re
import sys
from pathlib import Path

from whatfits.core.items import ContextBudget, ContextOverflowError
from whatfits.course.errors import CourseError
from whatfits.lab.shared.counting import COUNTER_NAMES, counter_named
from whatfits.transcripts.conversations import find_conversations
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
    about = "tokens left for the answer. Default: the request's own max_tokens, or else 0"
    option("--reserve", type=_whole, metavar="N", help=about)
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


def _own_reserve(file: TranscriptFile, window: int) -> int:
    """Of many requests, the largest, so that every one of them has room for its answer."""
    most = max(each.max_tokens for each in find_conversations(file.data))
    if most >= window:
        raise CourseError(
            f"the request's own max_tokens of {most:,} leaves nothing of a window of {window:,}. "
            "Give a larger --window, or a smaller --reserve"
        )
    return most


def _pack(options: argparse.Namespace) -> int:
    try:
        budget = ContextBudget(options.window, options.reserve or 0)
    except ValueError as error:
        raise CourseError(str(error).replace("max_input_tokens", "--window")) from None
    note = ""
    try:
        file = _load(options.file)
        if options.reserve is None and (own := _own_reserve(file, options.window)):
            budget = ContextBudget(options.window, own)
            note = f"The request's own max_tokens, {own:,}, is reserved. --reserve changes that."
        counter = counter_named(options.counter)
        fitted = fit_transcript(
            file.data, budget, counter=counter, pins=options.pin, stable=options.stable
        )
    except (TranscriptError, ContextOverflowError) as error:
        name = "standard input" if options.file == "-" else options.file
        problem = f"{str(error).rstrip('.')}. {note}" if note else error
        raise CourseError(f"{name}: {problem}") from None
    # As bytes, since JSON is UTF-8 whatever the terminal's encoding is.
    sys.stdout.buffer.write(file.dump(fitted.data).encode())
    sys.stdout.buffer.flush()
    if options.explain:
        for each in fitted.decisions:
            print(f"{each.key}: {each.status} ({each.reason})", file=sys.stderr)
    print(*summarise(fitted, options.counter), sep="\n", file=sys.stderr)
    if note:
        print(note, file=sys.stderr)
    return 0
