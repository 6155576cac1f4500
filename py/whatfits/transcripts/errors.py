"""The one error for input that is no transcript."""

from functools import partial

from whatfits.inputs.errors import InputError
from whatfits.wording import PROBLEMS, fill


class TranscriptError(InputError):
    """The input is not a transcript that can be read. As a string, it is one line of English."""

    def __str__(self) -> str:
        return fill(PROBLEMS[self.code].text, self.values)

    def __reduce__(self) -> tuple[object, ...]:  # Worker pools pickle errors.
        return partial(TranscriptError, self.code, **self.values), ()  # type: ignore[arg-type]
